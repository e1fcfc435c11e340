PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint accuracy speed records

demo: .venv/installed
	$(BIN)/kg index .
	$(BIN)/kg callers Lowering.result

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

accuracy speed records: .venv/installed
	$(BIN)/python -m benchmarks.$@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
