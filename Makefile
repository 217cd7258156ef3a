PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The workers fill the cores, so idle BLAS threads would only spin in their way.
PYTEST = OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(PYTEST_ARGS)

.PHONY: demo check test lint docs jars

## Load, rank and report a simulated study.
demo: $(VENV)/installed
	$(BIN)/oncowalk demo

## The linters and the quick tests: no database, no real data.
check: lint
	$(PYTEST) -m "not slow and not database"

## Every check that CI makes.
test: lint docs
	$(PYTEST)

## The manual as a site, with an API reference: build/docs/index.html.
docs: $(VENV)/installed-dev
	$(BIN)/sphinx-build --quiet --fresh-env --fail-on-warning --conf-dir docs/site . build/docs

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

## Renew the pinned jars, docker-compose.yml and the launcher after changing NEO4J_VERSION; needs Maven.
jars: $(VENV)/installed
	$(BIN)/python scripts/pin_jars.py
	$(BIN)/python scripts/write_compose.py
	$(BIN)/python scripts/compile_launcher.py

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev,docs]'
	touch $@ $(VENV)/installed
