PYTHON ?= python3
VENV := .venv
BIN := $(CURDIR)/$(VENV)/bin
export PATH := $(BIN):$(PATH)

.PHONY: install redis run test lint openapi check-openapi reference release-api clean

install: $(VENV)/installed  ## Build the engine and make .venv/bin/deepen
	@python tools/get_program.py redis

$(VENV)/installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "deepen needs Python 3.11 or later: make PYTHON=...")'
	test -x $(VENV)/bin/python || $(PYTHON) -m venv $(VENV)
	python -m pip install --quiet --requirement requirements.lock
	python -m pip install --quiet --no-build-isolation --no-deps --editable .
	touch $@

run: install  ## Start the service
	deepen serve

test: install  ## Run the tests
	@python tools/get_program.py browser
	pytest

lint: install  ## Check style, types and the import rule
	ruff check .
	ruff format --check .
	mypy
	lint-imports

openapi: install  ## Write openapi.yaml afresh from the routes and schemas
	python -m tools.openapi

check-openapi: install  ## Fuzz a service against its OpenAPI document, and compile TypeScript types from it (needs Node.js)
	python -m pip install --quiet 'schemathesis>=4.32,<5'
	python -m tests.clients.openapi_check

reference: install  ## Write docs/algorithms.md afresh from the registry
	python -m tools.reference

release-api: openapi  ## At a release: record the routes and fields that later releases must keep
	python -m tools.openapi --release

clean:
	rm -rf $(VENV) build
