PYTHON ?= $(shell command -v python3.11 || echo python3)
INSTALLED := .venv/.installed

.PHONY: install demo test lint bench bench-wide

install: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --disable-pip-version-check --requirement requirements.txt
	.venv/bin/python -m pip install --quiet --disable-pip-version-check --no-deps --editable .
	touch $@

# The demo keeps its own data folder, so that its sign-in links open none of your real studies.
demo: $(INSTALLED)
	READERLY_HOME="$${READERLY_HOME:-.demo}" exec .venv/bin/readerly serve --demo $(if $(PORT),--port $(PORT))

test: $(INSTALLED)
	.venv/bin/python -m pytest --numprocesses 2 --dist worksteal

lint: export READERLY_HOME := $(CURDIR)/build/lint-home
lint: $(INSTALLED)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
	.venv/bin/readerly makemigrations --check --dry-run

bench: $(INSTALLED)
	.venv/bin/python -m benchmarks.peers

bench-wide: $(INSTALLED)
	.venv/bin/python -m benchmarks.timings
	.venv/bin/python -m benchmarks.commands
	.venv/bin/python -m benchmarks.model_timings
	.venv/bin/python -m benchmarks.report_speed
	.venv/bin/python -m benchmarks.coverage
