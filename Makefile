PYTHON ?= python3
BIN := .venv/bin

.PHONY: run site test oldest check format screenshots animation bench chromium

run: .venv/run.done
	$(BIN)/streamlit run app.py $(ARGS)

site: .venv/run.done
	$(BIN)/python -m tools.site $(ARGS)

# The suite starts dozens of processes, which share bytecode even where a container turns that off.
test: chromium
	PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal $(ARGS)

# The lowest versions that requirements.txt allows must read every kind of file.
oldest: .venv/oldest/done
	.venv/oldest/bin/pytest -q tests/lab/test_reading.py tests/lab/awkward tests/lab/compare/test_outcome.py -k "not bike and not wines and not mushrooms"

.venv/oldest/done: requirements.txt | $(BIN)/pip
	$(PYTHON) -m venv --clear .venv/oldest
	sed 's/>=/==/' requirements.txt > .venv/oldest/requirements.txt
	.venv/oldest/bin/pip install --quiet -r .venv/oldest/requirements.txt pytest hypothesis openpyxl
	touch $@

check: .venv/dev.done node_modules/done
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npm run --silent check

format: .venv/dev.done node_modules/done
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	npm run --silent format

screenshots: chromium
	$(BIN)/python -m tools.screenshots $(ARGS)

animation: chromium
	$(BIN)/python -m tools.animation

bench: chromium
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.training
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.scaling
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.cores
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.explaining
	$(BIN)/python -m benchmarks.comparing
	$(BIN)/python -m benchmarks.reading
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.models
	$(BIN)/python -m benchmarks.player
	$(BIN)/python -m benchmarks.player large
	$(BIN)/python -m benchmarks.tree
	$(BIN)/python -m benchmarks.editing
	$(BIN)/python -m benchmarks.settings
	$(BIN)/python -m benchmarks.settings large
	$(BIN)/python -m benchmarks.classroom

chromium: .venv/dev.done
	$(BIN)/python -m tools.chromium

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/run.done: requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/dev.done: requirements.txt requirements-dev.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

node_modules/done: package.json
	npm install --no-audit --no-fund
	touch $@
