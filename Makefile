VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
PYTEST := $(BIN)/pytest -q --numprocesses 2 --dist loadgroup
FIRST_TESTS := tests/models tests/training tests/retrieval

.PHONY: demo test lint install environment

demo: $(VENV)/.installed
	$(BIN)/tgeacm demo

# In two parts, because a process never gets back the memory of the graphs that it traced.
test: $(VENV)/.installed-dev
	$(PYTEST) $(FIRST_TESTS)
	$(PYTEST) $(addprefix --ignore=,$(FIRST_TESTS))

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: $(VENV)/.installed

# Checked on every run. The file is newer than the installation only if the environment is.
$(VENV)/pyvenv.cfg: environment
	@sh tools/make_environment.sh $(VENV) $(PYTHON)

$(VENV)/.installed: setup.py constraints.txt $(VENV)/pyvenv.cfg
	$(INSTALL) .
	touch $@

$(VENV)/.installed-dev: setup.py constraints.txt $(VENV)/pyvenv.cfg
	$(INSTALL) '.[bert,lm,parquet,serve,web,dev]'
	touch $@ $(VENV)/.installed
