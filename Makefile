# `make demo`, `make quick` and `make test` set up all that they need, in .venv.
PYTHON ?= python3
BIN := .venv/bin
DATA := ../shared/data
# Where the last release is installed, to be timed beside.
export RELEASED ?= .released/0.2.0
export ORT_DISABLE_TELEMETRY := 1
# Idle threads that spin would take the other worker's core.
PYTEST := OPENBLAS_NUM_THREADS=1 OMP_WAIT_POLICY=PASSIVE $(BIN)/pytest --numprocesses 2 --dist loadfile

.PHONY: demo quick test lint bench bench-long accuracy weights generated

demo: .venv/.installed
	$(BIN)/picsense demo

quick: .venv/.installed-dev
	$(PYTEST) -m "not real and not data" $(ARGS)

# The tests marked `data` need $(DATA). Without it they are skipped, and the run says so.
test: .venv/.installed-dev
	$(PYTEST) $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.6.12 ci --error-on-warnings

# For some of the rows, or the median of more runs: make bench ARGS="deck story" ROUNDS=3
bench: .venv/.installed-dev $(RELEASED)/bin/picsense
	$(BIN)/python benchmarks/speed.py $(ARGS)

bench-long: .venv/.installed-dev $(RELEASED)/bin/picsense
	$(BIN)/python benchmarks/speed.py large-photos by-phrase careful million
	for name in scale server page lists fidelity; do $(BIN)/python benchmarks/$$name.py || exit 1; done

# For another encoder or precision: make accuracy MODEL=… PRECISION=…
accuracy: .venv/.installed
	for name in accuracy folders scenes cards audit sentences languages symbols arasaac stories negation; do \
	  $(BIN)/python benchmarks/$$name.py || exit 1; \
	done

weights: .venv/.installed-dev
	$(BIN)/python tools/fit_matcher $(DATA)

# Each step uses what those before it made. See docs/development.md.
generated: .venv/.installed-dev
	@test -d "$(CORPORA)" || { echo "Name NLTK's corpora: make generated CORPORA=FOLDER"; exit 1; }
	$(BIN)/python tools/draw_demo.py
	$(BIN)/python tools/calibrate.py google/siglip-base-patch16-256-multilingual $(DATA)/trial/images
	$(BIN)/python tools/calibrate.py google/siglip2-large-patch16-256 $(DATA)/trial/images
	$(BIN)/python tools/train_senses "$(CORPORA)" $(DATA) "$$(mktemp -d)"
	$(BIN)/python tools/embed_symbols.py
	$(BIN)/python tools/fit_matcher $(DATA)

$(RELEASED)/bin/picsense:
	$(PYTHON) -m venv $(RELEASED)
	git archive --format tar.gz --prefix picsense/ --output $(RELEASED)/picsense.tar.gz 785cd05
	$(RELEASED)/bin/pip install --quiet $(RELEASED)/picsense.tar.gz

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/.installed
