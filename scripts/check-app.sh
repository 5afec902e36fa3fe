#!/bin/sh
# Unpack the app's archive, and use it with no Python on the PATH and an empty home. Needs a display.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
.venv/bin/python packaging/check_app.py "$scratch"
folder="$scratch/my apps/linclass"
lesson=$(ls "$folder"/_internal/linclass_gui/resources/lessons/*-a-first-network.toml)
cd "$scratch"

bare() { exec env -i LANG=C.UTF-8 HOME="$scratch/home" PATH=/nowhere DISPLAY="$DISPLAY" XAUTHORITY="${XAUTHORITY:-}" "$@"; }

# The window: a lesson, in which a network is trained and then diagnosed.
bare "$folder/linclass" "$lesson" --page 2 2>window.log &
window=$!
id=$(timeout 60 xdotool search --sync --onlyvisible --name "xor.*linclass")
xdotool windowfocus --sync "$id" key End
sleep 15
[ -z "${SCREENSHOT:-}" ] || import -window root "$SCREENSHOT"
xdotool key ctrl+q
wait "$window"
[ ! -s window.log ] || { cat window.log; exit 1; }

HOME="$scratch/home" XDG_DATA_HOME="" "$folder/install.sh"
grep -F "Exec=\"$folder/linclass\" %f" home/.local/share/applications/linclass.desktop
echo "The app works without Python."
