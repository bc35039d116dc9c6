PYTHON ?= python3
VENV := .venv
BIN := $(CURDIR)/$(VENV)/bin
export PATH := $(BIN):$(PATH)

.PHONY: install run test test-sanitized lint bench openapi check-openapi reference release-api lock clean

install: $(VENV)/installed  ## Build the engine and make .venv/bin/deepen
	@python tools/get_program.py redis

$(VENV)/installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "deepen needs Python 3.11 or later: make PYTHON=...")'
	test -x $(VENV)/bin/python || $(PYTHON) -m venv $(VENV)
	python -m pip install --quiet --requirement requirements.lock
	@echo "Compiling the engine. The first time, this takes a few minutes."
	python -m pip install --quiet --no-build-isolation --no-deps $(BUILD_OPTIONS) --editable .
	touch $@

run: install  ## Start the service
	deepen serve

test: install  ## Run the tests
	@python tools/get_program.py browser
	pytest --numprocesses 2 --dist loadfile

# A build of its own, for the tests that search in the test's process. OpenSpiel's bridge hangs under it.
test-sanitized: install  ## Run the engine's tests under AddressSanitizer (Linux, GCC)
	$(MAKE) build/sanitized/installed VENV=build/sanitized \
		BUILD_OPTIONS='-Cbuild-dir=build/sanitized/build -Csetup-args=-Db_sanitize=address'
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
		build/sanitized/bin/pytest --capture=sys --ignore tests/service --ignore tests/clients \
		--deselect tests/games/test_tricks.py::test_larger_deals_against_open_spiel

# The editable install would hide the source folders from import-linter.
lint: install  ## Check style, types and the import rule
	ruff check .
	ruff format --check .
	mypy
	MESONPY_EDITABLE_SKIP=$(subst $() ,:,$(realpath $(wildcard build/cp*))) lint-imports --no-logo

bench: install  ## Measure deepen beside its peers: make bench [AREAS="games paths"] [DATA=DIR]
	python -m pip install --quiet --requirement benchmarks/requirements.lock
	python -m benchmarks $(if $(DATA),--data $(DATA)) $(AREAS)

openapi: install  ## Write openapi.yaml afresh from the routes and schemas
	python -m tools.openapi

check-openapi: install  ## Fuzz a service against its OpenAPI document, and compile TypeScript types from it (needs Node.js)
	python -m pip install --quiet 'schemathesis>=4.32,<5'
	python -m tests.clients.openapi_check

reference: install  ## Write docs/algorithms.md afresh from the registry
	python -m tools.reference

release-api: openapi  ## At a release: record the routes and fields that later releases must keep
	python -m tools.openapi --release

LOCK := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
lock: install  ## Pin the dependencies again
	python -m pip install --quiet uv
	$(LOCK) pyproject.toml --group build --group dev --output-file requirements.lock
	$(LOCK) --group bench --constraint requirements.lock --output-file benchmarks/requirements.lock

clean:
	rm -rf $(VENV) build .tools
