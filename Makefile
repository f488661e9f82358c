PYTHON ?= python3
BIN = .venv/bin
BY_FILE = --dist loadfile --no-loadscope-reorder

# Modules are compiled as they are first used, which spares the thousands that never are.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test

run: .venv/installed
	$(BIN)/stylespace demo

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	STYLESPACE_DATA=.venv/empty-shop $(BIN)/stylespace models
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 3 $(BY_FILE)
	OMP_NUM_THREADS=1 $(BIN)/python -m tests.on_postgresql -n 2 $(BY_FILE)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable '.[dev,server,vision]'
	touch $@ .venv/installed
