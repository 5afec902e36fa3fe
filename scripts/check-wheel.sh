#!/bin/sh
# Build the wheel, install it in a new environment, and use it from outside the checkout.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
.venv/bin/python -m build --outdir "$scratch" . >"$scratch/build.log" 2>&1 ||
    { cat "$scratch/build.log"; exit 1; }
.venv/bin/python -m venv "$scratch/venv"
cd "$scratch"
venv/bin/pip install --quiet ./*.whl
venv/bin/linclass train fruit | grep "  m = 2.73418"
QT_QPA_PLATFORM=offscreen XDG_CONFIG_HOME="$scratch" XDG_DATA_HOME="$scratch" venv/bin/python - <<'PYTHON'
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from linclass_gui.cli import main

app = QApplication([])
QTimer.singleShot(1500, app.closeAllWindows)
raise SystemExit(main([]))
PYTHON
echo "The wheel trains and opens its window."
