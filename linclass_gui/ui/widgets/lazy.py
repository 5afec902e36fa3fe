"""A widget that is built only when it is first shown, so that the window opens sooner."""

from collections.abc import Callable
from functools import cached_property
from typing import Generic, TypeVar

from PySide6.QtWidgets import QWidget

from linclass_gui.ui.widgets.basics import column

W = TypeVar("W", bound=QWidget)


class LazyWidget(QWidget, Generic[W]):
    def __init__(self, build: Callable[[], W]) -> None:
        super().__init__()
        self._build = build
        self.hide()

    @cached_property
    def part(self) -> W:
        part = self._build()
        self.setSizePolicy(part.sizePolicy())
        self.setLayout(column(part))
        return part

    def setVisible(self, visible: bool) -> None:
        if visible:
            self.part.show()
        super().setVisible(visible)
