#!/bin/sh
# Put linclass in this user's menu, and have it open .linclass files. The app stays where it is.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages" "$data/icons/hicolor/scalable/apps"
cp "$here/linclass.svg" "$data/icons/hicolor/scalable/apps/"
cp "$here/linclass.xml" "$data/mime/packages/"

# A desktop entry escapes these characters twice over, and doubles a per cent sign.
program=$(printf '%s' "$here/linclass" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
{
    grep -v '^Exec=' "$here/linclass.desktop"
    printf 'Exec="%s" %%f\n' "$program"
} >"$data/applications/linclass.desktop"

if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
echo "linclass is now in your menu. If you move this folder, run this again."
