PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench wheel-check accessibility-check browser-check app app-check windows-check libraries

run: .venv/installed libraries
	$(BIN)/linclass $(ARGS)

test: .venv/installed-dev libraries
	$(BIN)/python -m compileall -q linclass_gui
	$(BIN)/python -m linclass_gui.engine
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --maxprocesses=4 --dist=worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev libraries
	@sh scripts/install-libraries.sh xvfb xauth dataset-fashion-mnist
	xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24" $(BIN)/python -m tests.benchmarks

wheel-check: .venv/installed-dev libraries
	sh scripts/check-wheel.sh

accessibility-check: .venv/installed libraries
	@sh scripts/install-libraries.sh xvfb xauth xdotool dbus at-spi2-core python3-pyatspi
	xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24" \
		dbus-run-session /usr/bin/python3 scripts/check_accessibility.py $(BIN)/linclass

browser-check: .venv/installed-dev libraries
	@sh scripts/install-libraries.sh chromium
	$(BIN)/pip install --quiet --editable '.[browser]'
	$(BIN)/pytest -q tests/browser/check_web_page.py

app: .venv/installed-app libraries
	@sh scripts/install-libraries.sh binutils
	$(BIN)/python packaging/build_app.py

app-check: .venv/installed-dev app
	@sh scripts/install-libraries.sh xvfb xauth xdotool
	xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24" sh scripts/check-app.sh

windows-check: $(BIN)/uv
	@sh scripts/install-libraries.sh xvfb xauth debootstrap rsync binutils-mingw-w64-x86-64
	sh scripts/check-windows.sh $(ARGS)

$(BIN)/uv: | $(BIN)/pip
	$(BIN)/pip install --quiet uv

libraries:
	@sh scripts/install-libraries.sh

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "linclass needs Python 3.11 or later. Try: make run PYTHON=python3.12"; exit 1; }
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh scripts/install-libraries.sh python3-venv
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	@echo "Installing linclass and its Python libraries into .venv"
	$(BIN)/pip install --quiet --editable .
	@echo "Compiling the training loop"
	$(BIN)/python -m linclass_gui.engine
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	@echo "Installing linclass, its Python libraries and the test tools into .venv"
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed

.venv/installed-app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[app]'
	@touch $@ .venv/installed
