PYTHON ?= python3
BIN := .venv/bin
BUNDLE := src/kengraph/web/static/viewer.js

.PHONY: demo test lint accuracy

demo: .venv/installed
	$(BIN)/kg index .
	$(BIN)/kg callers Lowering.result

test: .venv/installed-dev $(BUNDLE)
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/installed-dev viewer/node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd viewer && npm run --silent check

accuracy: .venv/installed
	$(BIN)/python -m benchmarks.accuracy

benchmark-%: .venv/installed-dev $(BUNDLE)
	$(BIN)/python -m benchmarks.$*

$(BUNDLE): viewer/node_modules/installed viewer/build.js $(wildcard viewer/src/*)
	cd viewer && npm run --silent build

viewer/node_modules/installed: viewer/package.json
	cd viewer && npm install --include=dev --loglevel=error
	touch $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
