"""Write docker-compose.yml from the managed server's own version and settings."""

import json
from pathlib import Path

from oncowalk.server.jars import NEO4J_VERSION
from oncowalk.server.settings import shared_settings

COMPOSE = Path(__file__).parents[1] / "docker-compose.yml"
BOLT, HTTP = "${ONCOWALK_BOLT_PORT:-7687}", "${ONCOWALK_HTTP_PORT:-7474}"
SERVICE = "${ONCOWALK_SERVICE_PORT:-8765}"


def compose_text() -> str:
    settings = shared_settings(BOLT) | {
        "server.memory.heap.max_size": "${ONCOWALK_HEAP:-2g}",
        "server.memory.pagecache.size": "${ONCOWALK_PAGE_CACHE:-1g}",
        "internal.dbms.tx_log.fail_on_corrupted_log_files": "${ONCOWALK_STRICT_LOG:-true}",
    }
    environment = "\n".join(
        f"      NEO4J_{key.replace('_', '__').replace('.', '_')}: {json.dumps(value)}"
        for key, value in settings.items()
    )
    return f"""\
# Written by scripts/write_compose.py; docs/server.md says how to use it.
services:
  neo4j:
    image: neo4j:{NEO4J_VERSION}
    ports:
      - "127.0.0.1:{BOLT}:7687"
      - "127.0.0.1:{HTTP}:7474"
    volumes:
      - data:/data
    environment:
      # The image splits this at each /, so the password cannot contain one.
      NEO4J_AUTH: "neo4j/${{NEO4J_PASSWORD:?set it to 8 or more characters, without /}}"
{environment}
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--output-document=/dev/null", "http://127.0.0.1:7474"]
      interval: 3s
      timeout: 5s
      retries: 40

  service:  # See docs/service.md.
    profiles: [service]
    build: .
    command:
      - serve
      - --host=0.0.0.0
      - --port=8765
      - "--public-url=${{ONCOWALK_PUBLIC_URL:-http://127.0.0.1:{SERVICE}}}"
    ports:
      - "127.0.0.1:{SERVICE}:8765"
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: "${{NEO4J_PASSWORD}}"
      ONCOWALK_TOKEN: "${{ONCOWALK_TOKEN:-}}"
    depends_on:
      neo4j:
        condition: service_healthy
    restart: unless-stopped

volumes:
  data:
"""


if __name__ == "__main__":
    COMPOSE.write_text(compose_text())
