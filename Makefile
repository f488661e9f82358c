PYTHON ?= python3
BIN = .venv/bin

.PHONY: run test

run: .venv/installed
	$(BIN)/stylespace demo

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m compileall -q stylespace catalog tagging recommender
	STYLESPACE_DATA=.venv/empty-shop $(BIN)/stylespace models
	@# The pass on PostgreSQL uses the time that the main one spends waiting for its servers.
	export OMP_NUM_THREADS=1; \
	nice $(BIN)/python -m tests.on_postgresql >.venv/on-postgresql.log 2>&1 & \
	$(BIN)/pytest -n 3 --dist worksteal; main=$$?; \
	wait $$!; second=$$?; cat .venv/on-postgresql.log; exit $$((main || second))

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev,server,vision]'
	touch $@ .venv/installed
