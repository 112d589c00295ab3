PYTHON ?= python3
BIN := .venv/bin
MINUTES ?= 60

.PHONY: run test fuzz lowest lint bench clean

run: .venv/installed-core
	$(BIN)/outplay solve connect4 --file examples/connect4_positions.txt
	$(BIN)/outplay best examples/nim.py

# Tests of one file share compiled games and fixtures, so each file stays with one worker.
test: .venv/installed-test
	$(BIN)/python -m pytest -q -n auto --dist loadfile

fuzz: .venv/installed-test
	PYTHONPATH=tests $(BIN)/python -m fuzz --minutes $(MINUTES)

# The same tests, in an environment of their own that has every dependency at its lowest declared version.
lowest:
	$(PYTHON) -m venv --clear build/lowest
	$(PYTHON) tools/lowest_versions.py > build/lowest/constraints.txt
	build/lowest/bin/python -m pip install --quiet --disable-pip-version-check \
		--constraint build/lowest/constraints.txt --editable ".[test]"
	build/lowest/bin/python -m pytest -q -n auto --dist loadfile $(TESTS)

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports --no-cache

bench: .venv/installed-bench
	set -e; for name in solving speed chance responsiveness matches levels \
		chess_engine checkers othello mcts go learning web; do $(BIN)/python benchmarks/$$name.py; done

clean:
	rm -rf .venv build dist

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed-core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	$(BIN)/python -m compileall -q src
	touch $@
