# Needs only Python 3.11 or later and make. What else it needs goes into .venv.
PYTHON ?= python3
BIN := .venv/bin
# Installing the package builds the viewer, so a change to its source installs again.
BUILD_INPUTS := pyproject.toml hatch_build.py package.json package-lock.json $(shell find js -type f)

.PHONY: lab test versions lint browser clean

lab: .venv/installed-lab
	$(BIN)/jupyter lab --allow-root examples/quickstart.ipynb

test: .venv/installed-test browser
	$(BIN)/pytest

versions: .venv/installed-test
	PYTHON=$(PYTHON) .ci/versions lowest
	PYTHON=$(PYTHON) .ci/versions pandas3

lint: .venv/installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PATH="$(CURDIR)/$(BIN):$$PATH" npm run lint
	PATH="$(CURDIR)/$(BIN):$$PATH" npm run typecheck

browser: .venv/installed-test
	command -v chromium || $(BIN)/playwright install chromium

clean:
	rm -rf .venv node_modules dist src/densitymapper/view/static

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed-%: $(BUILD_INPUTS) | $(BIN)/pip
	$(BIN)/pip install --editable ".[$*]"
	touch $@
