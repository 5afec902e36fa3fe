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
    return Experiment.of(run), View.from_values(document["view"], run)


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
