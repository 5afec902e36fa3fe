"""The program that the self-contained app runs."""

import ctypes
import io
import os
import platform
import sys

from numpy._core._multiarray_umath import __cpu_features__ as features

from linclass_gui.cli import main
from linclass_gui.engine.loading import COMPILE_FLAG, compile_everything


def use_shipped_loop() -> None:
    """Have numba ask for the code that the build compiled. An older processor compiles its own."""
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "shipped_loop.Locator"
    if platform.machine() in ("arm64", "aarch64"):
        os.environ["NUMBA_CPU_NAME"] = "generic"
    elif features["AVX2"] and features["FMA3"]:
        os.environ.update(NUMBA_CPU_NAME="x86-64-v3", NUMBA_CPU_FEATURES="+avx2,+fma")


def main_without_terminal() -> int:
    """On Windows a double click gives no terminal, so an error or an answer goes in a box."""
    sys.stdout, sys.stderr = output, errors = io.StringIO(), io.StringIO()
    status = main()
    if lines := (errors if status else output).getvalue().splitlines():
        ctypes.windll.user32.MessageBoxW(None, "\n".join(lines[-30:]), "linclass", 0)
    return status


use_shipped_loop()
if sys.argv[1:2] == [COMPILE_FLAG]:
    compile_everything()
elif sys.platform == "win32" and sys.stdout is None:
    sys.exit(main_without_terminal())
else:
    sys.exit(main())
