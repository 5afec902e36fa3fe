"""The window. This package alone imports Qt and pyqtgraph."""

import PySide6  # noqa: F401  (pyqtgraph would prefer PyQt6 if no binding were loaded yet)
