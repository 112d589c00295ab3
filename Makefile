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
# The core and the command line, for other systems.
ON_WINDOWS := $(QUICK) tests/test_cli.py tests/test_cache.py tests/test_loading.py tests/test_outputs.py \
	tests/test_game_files.py tests/test_started_searches.py tests/test_warm_starts.py tests/test_known_values.py \
	tests/parallel tests/mcts/test_mcts_threads.py tests/chess/test_chess_rules.py tests/chess/test_uci.py \
	tests/cards/test_secrets.py tests/matches/test_outside_engines.py tests/matches/test_match_file.py \
	tests/research/test_proofs.py tests/research/test_tablebases.py
ON_ARM := tests/test_node_counts.py tests/compiler/test_language.py tests/parallel/test_crew.py \
	tests/parallel/test_parallel_pvs.py tests/solver/test_parallel_solving.py tests/mcts/test_mcts_threads.py
FOREIGN := $(INSTALL) --python-version 3.12 --only-binary=:all: --upgrade
TESTERS := pytest pytest-timeout pytest-xdist hypothesis psutil chess
# Wine's own C runtime lacks functions that NumPy calls.
WINE := PYTHONDONTWRITEBYTECODE= WINEPREFIX=$(CURDIR)/build/wine WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b" wine
WINDOWS_LIBRARIES := --platform win_amd64 --target build/windows/Lib/site-packages
ARM_LIBRARIES := --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
	--target build/arm/lib/python3.12/site-packages
# How each built-in game's network is trained.
TRAINING_checkers := --minutes 15 --simulations 16
TRAINING_othello := --minutes 20 --simulations 32

.PHONY: run test quick durations optimised fuzz published lowest newest lint bench clean
.PHONY: network test-long test-exports test-windows test-arm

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

test-long: .venv/installed-test
	OUTPLAY_LONG=1 $(BIN)/python $(PYTEST) $(TESTS)

# Needs Node; Wine, qemu-user-static and libc6-arm64-cross add the other targets.
test-exports: .venv/installed-test
	OUTPLAY_EXPORTS=1 $(BIN)/python -m pytest -q -n auto tests/exporting

# Needs Wine and micromamba. Python under Wine can use a pipe as a standard stream, but not a file.
test-windows: SHELL := bash
test-windows: .SHELLFLAGS := -o pipefail -c
test-windows: build/windows/installed
	$(BIN)/python $(FOREIGN) $(WINDOWS_LIBRARIES) --no-deps .
	: | $(WINE) build/windows/python.exe $(PYTEST) $(or $(TESTS),$(ON_WINDOWS)) 2>&1 | cat

# Needs qemu-user-static, libc6-arm64-cross and micromamba.
test-arm: build/arm/installed
	$(BIN)/python $(FOREIGN) $(ARM_LIBRARIES) --no-deps .
	qemu-aarch64-static -L /usr/aarch64-linux-gnu build/arm/bin/python -m pytest -q --timeout 0 $(or $(TESTS),$(ON_ARM))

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

bench: .venv/installed-bench build/published build/boardgame
	$(BIN)/python benchmarks/run.py $(SECTIONS)

network: .venv/installed-learn
	mkdir -p build/networks
	$(BIN)/outplay train $(GAME) --out build/networks/$(GAME) $(TRAINING_$(GAME)) --threads 1 --seed 1 --data-mb 4000 \
		--json | tee build/networks/$(GAME).jsonl
	tail -n 1 build/networks/$(GAME).jsonl | grep -q '"is_used": true'
	cp build/networks/$(GAME)/model.safetensors src/outplay/games/$(GAME)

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

build/boardgame:
	npm install --prefix $@ --no-package-lock --no-audit --no-fund --loglevel error boardgame.io@0.50.2

build/python%/bin/python:
	micromamba create --yes --quiet --prefix $(CURDIR)/build/python$* --channel conda-forge python=$*

# Wine can load neither pydantic, which the newest typer imports, nor what `platform` asks of `_wmi`.
build/windows/installed: pyproject.toml | $(BIN)/python
	mkdir -p build
	$(WINE) winecfg -v win10
	CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --prefix $(CURDIR)/build/windows --platform win-64 \
		--channel conda-forge python=3.12
	$(BIN)/python $(FOREIGN) $(WINDOWS_LIBRARIES) . $(TESTERS) colorama "typer==0.16.*"
	echo 'import sys; sys.modules["_wmi"] = None' > build/windows/Lib/site-packages/wine.pth
	touch $@

build/arm/installed: pyproject.toml | $(BIN)/python
	CONDA_OVERRIDE_GLIBC=2.28 micromamba create --yes --quiet --prefix $(CURDIR)/build/arm --platform linux-aarch64 \
		--channel conda-forge python=3.12 libstdcxx
	$(BIN)/python $(FOREIGN) $(ARM_LIBRARIES) . $(TESTERS)
	touch $@
