VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint install environment

demo: $(VENV)/.installed
	$(BIN)/tgeacm demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q --numprocesses 2 --dist loadgroup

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
