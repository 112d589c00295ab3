PYTHON ?= python3
NEWEST_PYTHON ?= 3.15
MINUTES ?= 60
OUTPLAY_DATA ?= ../shared

BIN := .venv/bin
INSTALL := -m pip install --quiet --disable-pip-version-check
# Tests of one file share compiled games and fixtures, so each file stays with one worker.
PYTEST := -m pytest -q -n auto --dist loadfile --no-loadscope-reorder
# Neither depends on anything that it does not pin, so there is no lock file.
PAGE_TOOLS := @biomejs/biome@2.6.12 typescript@7.1.2

QUICK := tests/test_node_counts.py tests/test_contract.py tests/test_tree_search.py \
	tests/compiler/test_language.py tests/bridge/test_table_entries.py
# What leans on the interpreter's syntax trees, bytecode, arithmetic and prompt.
BY_VERSION := tests/compiler/test_language.py tests/compiler/test_sources.py tests/test_warm_starts.py

.PHONY: run test quick durations optimised fuzz published lowest newest lint bench clean

run: .venv/installed-core
	$(BIN)/outplay solve connect4 --file examples/connect4_positions.txt
	$(BIN)/outplay best examples/nim.py

test: .venv/installed-test
	$(BIN)/python $(PYTEST) $(TESTS)

quick: .venv/installed-test
	$(BIN)/python $(PYTEST) $(QUICK)

durations: .venv/installed-test
	$(BIN)/python $(PYTEST) --record-durations

optimised: .venv/installed-test
	$(BIN)/python $(PYTEST) --optimise-all $(TESTS)

fuzz: .venv/installed-test
	PYTHONPATH=tests $(BIN)/python -m fuzz --minutes $(MINUTES)

published: .venv/installed-test build/published
	OUTPLAY_PUBLISHED=1 $(BIN)/python -m pytest -q tests/test_published_games.py

# The same tests, in an environment of their own that has every dependency at its lowest declared version.
lowest:
	$(PYTHON) -m venv --clear build/lowest
	$(PYTHON) tools/lowest_versions.py > build/lowest/constraints.txt
	build/lowest/bin/python $(INSTALL) --constraint build/lowest/constraints.txt --editable ".[test]"
	build/lowest/bin/python $(PYTEST) $(TESTS)

# An installed copy on the newest Python, for which the extras' libraries may not be built yet.
newest: build/python$(NEWEST_PYTHON)/bin/python
	$< -m venv --clear build/newest
	build/newest/bin/python $(INSTALL) . pytest pytest-timeout
	build/newest/bin/python -m pytest -q $(or $(TESTS),$(BY_VERSION))

lint: .venv/installed-lint build/page-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports --no-cache
	build/page-tools/node_modules/.bin/biome ci --error-on-warnings
	build/page-tools/node_modules/.bin/tsc --project jsconfig.json

bench: .venv/installed-bench build/published
	$(BIN)/python benchmarks/run.py $(SECTIONS)

clean:
	rm -rf .venv build dist

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed-core: pyproject.toml | $(BIN)/python
	$(BIN)/python $(INSTALL) --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python $(INSTALL) --editable ".[$*]"
	$(BIN)/python -m compileall -q src
	touch $@

build/published: $(OUTPLAY_DATA)/games/published/requirements.txt | $(BIN)/python
	$(BIN)/python $(INSTALL) --no-deps --upgrade --target $@ --requirement $<
	touch $@

build/page-tools: Makefile
	npm install --prefix $@ --no-package-lock --no-audit --no-fund --loglevel error $(PAGE_TOOLS)
	touch $@

build/python%/bin/python:
	micromamba create --yes --quiet --prefix $(CURDIR)/build/python$* --channel conda-forge python=$*
