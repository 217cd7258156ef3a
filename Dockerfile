# `oncowalk serve`, for docker-compose.yml.
FROM python:3.13-slim
COPY pyproject.toml README.md LICENSE /source/
COPY oncowalk /source/oncowalk
RUN pip install --no-cache-dir /source && useradd --create-home oncowalk
USER oncowalk
ENTRYPOINT ["oncowalk"]
