#!/bin/sh
# Windows' own Python and wheels under Wine, with a copy of this checkout in C:\linclass.
#   sh scripts/wine.sh prepare           install what is missing, and renew the copy
#   sh scripts/wine.sh run COMMAND...    as in: run python -m linclass_gui train iris
#   sh scripts/wine.sh stop              end every program that runs under this Wine
# It needs root, micromamba, and what `make windows-check` installs.
set -eu
system=${LINCLASS_WINE:-$HOME/.cache/linclass-wine}
drive=$system/root/.wine/drive_c

# Wine's debugger, .NET and browser are switched off, as each would wait for a click.
in_system() {
    unshare --mount sh -ec '
        mount --rbind /dev "$0/dev"
        mount -t proc proc "$0/proc"
        exec chroot "$0" "$@"' "$system" \
        env --ignore-environment --chdir=/root/.wine/drive_c/linclass \
        HOME=/root LANG=C.UTF-8 PATH=/usr/bin:/usr/lib/wine DISPLAY="${DISPLAY:-}" \
        WINEDEBUG=-all WINEDLLOVERRIDES='winedbg.exe,mscoree,mshtml=' WINEPATH='C:\python;C:\python\Library\bin' \
        XDG_RUNTIME_DIR=/tmp OPENBLAS_NUM_THREADS=1 "$@"
}

install_from_conda() {
    micromamba create --yes --quiet --platform win-64 --channel conda-forge --prefix "$drive/$1" "$2"
}

# Qt calls Windows' own icuuc.dll, which Wine 10 lacks. This one passes each call to ICU itself.
add_icu() {
    install_from_conda icu icu=78
    cp "$drive"/icu/Library/bin/icu??78.dll "$drive/windows/system32"
    {
        echo EXPORTS
        x86_64-w64-mingw32-objdump --private-headers "$drive/icu/Library/bin/icuuc78.dll" |
            sed -En 's/.* (ucnv_\w+)_78$/\1 = icuuc78.\1_78/Ip'
    } >"$drive/icu/icuuc.def"
    x86_64-w64-mingw32-ld --shared --entry=0 "$drive/icu/icuuc.def" \
        --output "$drive/windows/system32/icuuc.dll"
}

# Wine's own C runtime lacks functions that NumPy calls, so it gets the one that comes with Python.
add_python() {
    install_from_conda python python=3.12
    cp "$drive/python/ucrtbase.dll" "$drive/windows/system32"
    in_system wine64 reg add 'HKCU\Software\Wine\DllOverrides' /v ucrtbase /d native /f
}

prepare() {
    # Qt and numba need Wine 10, so it comes in a small Debian 13 of its own.
    [ -x "$system/usr/lib/wine/wine64" ] || debootstrap --variant=minbase \
        --include=wine,wine64,fonts-liberation,fonts-dejavu-core trixie "$system" >/dev/null
    mkdir -p "$drive/linclass"
    [ -d "$drive/windows" ] || in_system wine64 wineboot --init
    # Qt would convert this colour profile, with a function that Wine lacks.
    rm -f "$drive"/windows/system32/spool/drivers/color/*.icm
    [ -f "$drive/windows/system32/icuuc.dll" ] || add_icu
    [ -f "$drive/python/python.exe" ] || add_python

    packages=$drive/python/Lib/site-packages
    .venv/bin/uv pip install --quiet --python-platform windows --python-version 3.12 \
        --target "$packages" --requirements pyproject.toml --all-extras
    printf '%s\n' 'C:\linclass' >"$packages/linclass.pth"
    rsync --archive --delete --exclude=.git --exclude-from=.gitignore ./ "$drive/linclass"
}

verb=$1
shift
case $verb in
    prepare) prepare ;;
    run)
        [ -z "${XAUTHORITY:-}" ] || cp "$XAUTHORITY" "$system/root/.Xauthority"
        in_system wine64 "$@"
        ;;
    stop) in_system wineserver --kill ;;
esac
