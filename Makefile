# Needs only Python 3.11 or later. Each target first installs what it needs into .venv.
PYTHON ?= python3
BIN := .venv/bin
LOCK := requirements.lock
INSTALL := $(BIN)/python -m pip install --quiet --constraint $(LOCK)
NODE_STACK := tests/interop/stacks/node
# Many tests wait on a deadline or a process, so four workers pay even on two cores.
WORKERS := --numprocesses 4 --dist worksteal
# Tests start many processes, and each takes twice as long to load without cached bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test check interop drills bench compare lock

demo: .venv/installed
	$(BIN)/audition serve --demo $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest $(WORKERS) $(ARGS)

# mypy loads the settings, which would otherwise write a key file.
check: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	AUDITION_SECRET_KEY=unused $(BIN)/mypy
	$(BIN)/lint-imports --no-logo

interop: .venv/installed-dev $(NODE_STACK)/node_modules
	$(BIN)/pytest tests/interop $(WORKERS) $(ARGS)

drills: .venv/installed-dev .venv/compare/installed
	$(BIN)/pytest tests/drills $(ARGS)

bench: .venv/installed-dev .venv/compare/installed
	$(BIN)/python -m benchmarks.calls $(ARGS)

compare: .venv/installed .venv/compare/installed
	$(BIN)/python -m benchmarks.fault_finding $(ARGS)

# Keeps the versions that still fit. ARGS=--upgrade takes the newest.
lock: | $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --group dev --universal --python-version 3.11 \
		--custom-compile-command "make lock" --no-annotate --quiet --output-file $(LOCK) $(ARGS)

$(NODE_STACK)/node_modules: $(NODE_STACK)/package-lock.json
	npm ci --prefix $(NODE_STACK) --ignore-scripts --no-audit --no-fund

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Audition needs Python 3.11 or later. Name one: make PYTHON=python3.11"; exit 1; }
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/pip
	$(INSTALL) uv

.venv/installed: pyproject.toml $(LOCK) | $(BIN)/pip
	@echo "Installing Audition into .venv. The first time takes a minute or two."
	$(INSTALL) --editable .
	@touch $@

# An older pip knows no dependency groups.
.venv/installed-dev: .venv/installed
	$(INSTALL) pip
	$(INSTALL) --group dev
	@touch $@

# Schemathesis lives apart, because the lock would hold it to an older release.
.venv/compare/installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python .venv/compare
	$(BIN)/uv pip install --quiet --python .venv/compare --group compare
	@touch $@
