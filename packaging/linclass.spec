"""What PyInstaller puts into the self-contained app. `build_app.py` runs it."""

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from linclass_gui.base.version import VERSION

sys.path.append(SPECPATH)
from notices import write_notices

ROOT = Path(SPECPATH).parent
ICON = str(ROOT / "build/linclass.png")

# Modules that our libraries import only for features that linclass never uses
UNUSED_MODULES = [
    *("IPython", "jedi", "ipykernel", "jupyter_client", "jupyter_rfb", "nbformat", "zmq", "tornado"),
    *("matplotlib", "sklearn", "tkinter", "OpenGL", "h5py", "cupy", "jinja2", "pygments", "yaml"),
    *("pytest", "_pytest", "hypothesis", "mypy", "setuptools", "pkg_resources", "psutil"),
    *("openpyxl", "odf", "sqlite3", "readline", "PIL.ImageTk", "PIL.ImageQt", "numba.np.ufunc.tbbpool"),
    *("scipy.stats", "scipy.signal", "scipy.integrate", "scipy.interpolate", "scipy.ndimage"),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter"),
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "Sql", "Xml", "Designer", "UiTools")),
]
UNUSED_FILES = re.compile(
    r"Qt/translations/|PySide6/translations/|opengl32sw"
    r"|plugins/(egldeviceintegrations|generic|networkinformation|tls)/"
    r"|qeglfs|qlinuxfb|qvkkhrdisplay|qvnc|qminimal|qgtk3|qpdf|virtualkeyboard"
    r"|Qt6?(EglFS|EglFs|Network|Pdf|Qml|Quick|VirtualKeyboard)"
    r"|lib(gtk|gdk|cairo|pango|atk|atspi|epoxy)"
)

analysis = Analysis(
    [str(ROOT / "packaging/start.py")],
    pathex=[str(ROOT), SPECPATH],
    hiddenimports=[
        *collect_submodules("linclass_gui"),
        *collect_submodules("chardet"),
        *("python_calamine", "shipped_loop"),
    ],
    datas=[
        (str(ROOT / "resources"), "linclass_gui/resources"),
        (str(ROOT / "build/loop"), "loop"),
        *(each for name in ("ziamath", "ziafont", "latex2mathml", "chardet") for each in collect_data_files(name)),
    ],
    excludes=UNUSED_MODULES,
    # An exported script is made of our own source, and `shipped_loop` reads it too.
    module_collection_mode={"linclass_gui": "pyz+py"},
)
binaries, datas = (
    [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]
    for entries in (analysis.binaries, analysis.datas)
)
sources = {Path(source) for _, source, _ in (*analysis.pure, *binaries, *datas) if source}
write_notices(sources, ROOT / "build/licences")

# On Windows a program either always has a terminal or never has one, so commands get their own.
has_terminal = {
    "linux": {"linclass": True},
    "darwin": {"linclass": False},
    "win32": {"linclass": False, "linclass-cli": True},
}[sys.platform]
modules, icon = PYZ(analysis.pure), None if sys.platform == "linux" else ICON
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, icon=icon, console=console)
    for name, console in has_terminal.items()
]
folder = COLLECT(*programs, binaries, datas, name="linclass")
if sys.platform == "darwin":
    saved_runs = {
        "CFBundleTypeName": "linclass run",
        "CFBundleTypeExtensions": ["linclass"],
        "CFBundleTypeRole": "Editor",
    }
    BUNDLE(
        folder,
        name="linclass.app",
        icon=ICON,
        version=VERSION,
        bundle_identifier="linclass",
        info_plist={"CFBundleDocumentTypes": [saved_runs], "NSHighResolutionCapable": True},
    )
