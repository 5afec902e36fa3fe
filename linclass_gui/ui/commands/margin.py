"""The command that sets the hinge rule up to find the widest margin."""

from linclass_gui.analysis.findings import Finding
from linclass_gui.analysis.margin import seeks_widest_margin, usual_settings, widest_margin
from linclass_gui.base.numerals import counted, short
from linclass_gui.base.settings import Settings
from linclass_gui.files.view import View
from linclass_gui.session.session import Session
from linclass_gui.ui.commands import Command


def widest_margin_command(session: Session) -> Command:
    document = session.document

    def toggle() -> None:
        run, on = document.to_adjust.run, not seeks_widest_margin(document.to_adjust.run.settings)
        changes = (
            widest_margin(run.newest)
            if on
            else usual_settings(run.newest, run.settings, run.settings.rule)
        )
        session.editor.change_settings(restart=True, **changes)
        document.change_view(speed=View.suited_to(document.to_adjust.run).speed)
        document.show_overlay("margins", on)
        if on:
            session.notices.tell(Finding(_what_was_set(document.to_adjust.run.settings), "info"))

    return Command(
        "widest margin",
        "Widest margin",
        "Start again with hinge settings that leave the widest gap between the classes",
        toggle,
        checked=lambda: seeks_widest_margin(document.to_adjust.run.settings),
    )


def _what_was_set(settings: Settings) -> str:
    scaled = ", on scaled features" if settings.standardize else ""
    return (
        f"Press Run. An L2 penalty of {short(settings.l2)} widens the margin, and the rate falls "
        f"from {short(settings.lr)} so that the line settles in "
        f"{counted(settings.epochs, 'epoch')}{scaled}."
    )
