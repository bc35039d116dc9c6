PYTHON ?= python3
VENV := .venv
# Tools are called by path: Apple's make 3.81 does not search an exported PATH.
BIN := $(VENV)/bin
# If pip is interrupted, `unfinished` stays behind, and the next run starts again from an empty environment.
PIP_INSTALL = touch $(VENV)/unfinished && $(BIN)/python -m pip install --quiet $(1) && rm $(VENV)/unfinished
# Meson looks for ninja and cython on the PATH. Another version of ninja would discard the record of what is built.
WITH_BUILD_TOOLS := PATH="$(CURDIR)/$(BIN):$$PATH"
REQUIREMENTS := $(BIN)/python tools/requirements.py
PINS := --constraint requirements.lock

.PHONY: run runtime install test test-sanitized test-lower-bounds lint bench openapi check-openapi reference \
	release-api lock clean always
.DEFAULT_GOAL := install

run: runtime  ## Start the service
	$(BIN)/deepen serve

runtime: $(VENV)/installed  ## Build the engine and make .venv/bin/deepen
	@$(BIN)/python tools/get_program.py redis
	@$(BIN)/python tools/compiled_modules.py > $(VENV)/modules.new
	@cmp -s $(VENV)/modules.new $(VENV)/modules || touch engine/meson.build  # Meson then lists them again.
	@mv $(VENV)/modules.new $(VENV)/modules
	@$(WITH_BUILD_TOOLS) $(BIN)/python -c 'import engine'  # Compiles what has changed.

install: runtime $(VENV)/installed-dev  ## The same, and the tools for tests and lint

$(VENV)/pyvenv.cfg: always
	@$(PYTHON) tools/make_venv.py $(VENV)

$(VENV)/installed: $(VENV)/pyvenv.cfg requirements.lock pyproject.toml
	$(REQUIREMENTS) $(SELECTION) > $(VENV)/requirements.txt
	$(call PIP_INSTALL,$(PINS) --requirement $(VENV)/requirements.txt)
	@echo "Compiling the engine. The first time, this takes a few minutes."
	$(WITH_BUILD_TOOLS) $(BIN)/python -m pip install --quiet --no-build-isolation --no-deps \
		$(BUILD_OPTIONS) --editable .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed
	$(call PIP_INSTALL,--requirement requirements.lock)
	touch $@

test: install  ## Run the tests
	@$(BIN)/python tools/get_program.py browser
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# A build of its own, for the tests that search in the test's process. OpenSpiel's bridge hangs under it.
test-sanitized: runtime  ## Run the engine's tests under AddressSanitizer (Linux, GCC)
	$(MAKE) build/sanitized/installed-dev VENV=build/sanitized \
		BUILD_OPTIONS='-Cbuild-dir=build/sanitized/build -Csetup-args=-Db_sanitize=address'
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so)" \
		ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
		build/sanitized/bin/pytest --capture=sys --ignore tests/service --ignore tests/clients \
		--deselect tests/games/test_tricks.py::test_larger_deals_against_open_spiel

SMOKE_TESTS := tests/test_signature.py tests/service tests/clients/test_client.py tests/clients/test_command_line.py
test-lower-bounds:  ## Build with every dependency at its declared lower bound, and run the tests that use them
	$(MAKE) runtime VENV=build/lowest SELECTION=--lowest PINS= BUILD_OPTIONS=-Cbuild-dir=build/lowest/build
	build/lowest/bin/python -m pip wheel --quiet --no-build-isolation --no-deps --wheel-dir build/lowest ./client
	build/lowest/bin/pytest $(SMOKE_TESTS)

# The editable install would hide the source folders from import-linter.
lint: install  ## Check style, types and the import rules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	MESONPY_EDITABLE_SKIP="$$(printf '%s:' "$(CURDIR)"/build/cp*)" $(BIN)/lint-imports --no-logo
	MESONPY_EDITABLE_SKIP="$$(printf '%s:' "$(CURDIR)"/build/cp*)" PYTHONPATH=client $(BIN)/python -m tools.import_cycles

bench: install  ## Measure deepen beside its peers: make bench [AREAS="games paths"] [DATA=DIR]
	$(call PIP_INSTALL,--requirement benchmarks/requirements.lock)
	$(BIN)/python -m benchmarks $(if $(DATA),--data $(DATA)) $(AREAS)

openapi: install  ## Write openapi.yaml afresh from the routes and schemas
	$(BIN)/python -m tools.openapi

check-openapi: install  ## Fuzz a service against its OpenAPI document, and try generated clients (needs Node.js and Java)
	$(BIN)/python -m pip install --quiet 'schemathesis>=4.32,<5'
	$(BIN)/python -m tests.clients.openapi_check

reference: install  ## Write docs/algorithms.md afresh from the registry
	$(BIN)/python -m tools.reference

release-api: openapi  ## At a release: record the routes and fields that later releases must keep
	$(BIN)/python -m tools.openapi --release

LOCK := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
lock: $(VENV)/pyvenv.cfg  ## Pin the dependencies again
	$(call PIP_INSTALL,uv)
	$(LOCK) pyproject.toml --group build --group dev --output-file requirements.lock
	$(LOCK) --group bench --constraint requirements.lock --output-file benchmarks/requirements.lock

clean:
	rm -rf $(VENV) build .tools
