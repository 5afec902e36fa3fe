"""Turn the user's bad input into a notice."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from linclass_gui.base.errors import LinclassError
from linclass_gui.ui.state.document import Document
from linclass_gui.ui.state.notices import Notices


class Changer(Protocol):
    document: Document
    notices: Notices


C = TypeVar("C", bound=Changer)
P = ParamSpec("P")


def refusable(
    change: Callable[Concatenate[C, P], None],
) -> Callable[Concatenate[C, P], None]:
    """Bad input becomes a notice, and the controls go back to what is true."""

    @wraps(change)
    def attempt(self: C, /, *args: P.args, **kwargs: P.kwargs) -> None:
        try:
            change(self, *args, **kwargs)
        except LinclassError as error:
            self.notices.tell(str(error))
            self.document.setup_changed.emit()

    return attempt
