PYTHON ?= python3
BIN := .venv/bin

.PHONY: serve test lint generated benchmark constraints

serve: .venv/runnable
	$(BIN)/trimwatch serve

test: .venv/installed
	$(BIN)/trimwatch compile
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

generated: .venv/installed
	$(BIN)/python -m tests.generated

benchmark: .venv/installed
	$(BIN)/python -m benchmarks $(SUITES)

constraints:
	$(BIN)/pip freeze --exclude-editable > constraints.txt

.venv/runnable: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed: .venv/runnable
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
