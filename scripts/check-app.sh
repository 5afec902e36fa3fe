#!/bin/sh
# Unpack the app's archive, and use it with no Python on the PATH and an empty home. Needs a display.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/home" "$scratch/my apps"
tar -xJf dist/linclass-*-linux-*.tar.xz -C "$scratch/my apps"
folder="$scratch/my apps/linclass"
lesson=$(ls "$folder"/_internal/linclass_gui/resources/lessons/11-*)
python=$PWD/.venv/bin/python
cd "$scratch"

bare() { exec env -i LANG=C.UTF-8 HOME="$scratch/home" PATH=/nowhere DISPLAY="$DISPLAY" XAUTHORITY="${XAUTHORITY:-}" "$@"; }
app() { (bare "$folder/linclass" "$@"); }

app train fruit | grep "m = 2.73418"
printf 'Länge;Breite;Art\n1,5;2;a\n2,5;1;a\n7;8,5;b\n8;9;b\n' >table.csv
app train table.csv --save table.linclass | grep "Training: 4 of 4"
"$python" -c "import pandas; pandas.read_csv('table.csv', sep=';').to_excel('table.xlsx', index=False)"
app predict table.linclass table.xlsx | grep -c ",b,b," | grep -x 2
app train spirals --hidden 16 --script network.py | grep "Training: 160 of 160"
"$python" network.py | grep -c '"layers"'
app check "$lesson" | grep "no faults"
app render "$lesson" --page 2 --out page.pdf
app render rings --expand radius --view inside --out rings.pdf
app render iris --view pairs --out pairs.png
app render fruit --out fruit.html
app worksheet --steps 3 --out sheet.pdf --key key.pdf
for pdf in page rings sheet key; do head -c 4 "$pdf.pdf" | grep -q %PDF; done

# The window: a lesson, in which a network is trained and then diagnosed.
bare "$folder/linclass" "$lesson" 2>window.log &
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
