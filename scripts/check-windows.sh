#!/bin/sh
# Under Wine: run the tests, then build the Windows app, try its commands and drive its window.
# With the argument "app" the tests are left out. Any other arguments go to pytest, which alone runs.
set -eu
wine="sh scripts/wine.sh"
$wine prepare
trap '$wine stop || true' EXIT

if [ "${1:-}" != app ]; then
    $wine run python -m linclass_gui.engine
    $wine run python -m pytest -q -p tests.wine --timeout=600 "$@"
    [ $# = 0 ] || exit 0
fi

$wine run python packaging/build_app.py
$wine run cmd /c 'rmdir /s /q C:\check %LOCALAPPDATA%\linclass' >/dev/null 2>&1 || true
$wine run python packaging/check_app.py 'C:\check'
$wine stop || true # Wine keeps the display that it started with.
xvfb-run --auto-servernum --server-args="-screen 0 1366x768x24" \
    sh scripts/wine.sh run python packaging/check_windows_window.py 'C:\check'
