"""Read format 1, which holds one run."""

from linclass_gui.base.settings import Settings
from linclass_gui.core.rules import find_rule
from linclass_gui.files.archive import ArchiveReader
from linclass_gui.files.formats.parts import Values, read_runs
from linclass_gui.files.view import View
from linclass_gui.runs.experiment import Experiment


def read(reader: ArchiveReader) -> tuple[Experiment, View]:
    document = reader.document
    whole = Settings(epochs=document["epochs"], confidence=document["confidence"])
    (run,) = read_runs(reader, [(document, whole)], settings_of)
    return Experiment.of(run), view_of(document["view"]).checked(run)


def settings_of(values: Values) -> Settings:
    return Settings(
        rule=find_rule(values["rule"]).name,
        lr=values["lr"],
        epochs=values["epochs"],
        batch_size=values["batch_size"],
        l2=values["l2"],
        order=values["order"],
        seed=values["seed"],
        start=values["start"],
        standardize=values["standardize"],
        confidence=values["confidence"],
        test_share=values["test_share"],
        slope=values["slope"],
        target_offsets=values["target_offsets"],
    )


def view_of(values: Values) -> View:
    """The saved view. The earliest files lack the keys from "held" on."""
    return View(
        name=values["name"],
        axes=values["axes"],
        overlays=values["overlays"],
        box=values["box"],
        speed=values["speed"],
        track=values["track"],
        snap=values["snap"],
        pane=values["pane"],
        held=values.get("held"),
        paired=values.get("paired", ()),
        parameters=values.get("parameters", (0, 1)),
        scores=values.get("scores", (2.1, 1.2, -1.5)),
        practice=values.get("practice", False),
    )
