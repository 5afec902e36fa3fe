"""Save the open work, and keep copies of what is unsaved in case of a crash."""

import json
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from linclass_gui.analysis.findings import Finding
from linclass_gui.base.progress import Progress
from linclass_gui.files.atomic import write_text
from linclass_gui.files.opening import Opened
from linclass_gui.files.saved_run import SUFFIX, save_experiment
from linclass_gui.session.document import Document, FileStamp, Origin, Revision, Version, stamp_of
from linclass_gui.session.jobs import Jobs, Work
from linclass_gui.session.notices import Notices
from linclass_gui.session.preferences import Preferences
from linclass_gui.teaching.lessons import read_lesson


class Saver:
    """Writes the open work, or an export of it, to a file in the background."""

    def __init__(
        self, document: Document, notices: Notices, jobs: Jobs, preferences: Preferences
    ) -> None:
        self._document, self._notices = document, notices
        self._jobs, self._preferences = jobs, preferences

    @property
    def file_has_changed(self) -> bool:
        """Whether something else has written the open file since it was opened or saved here."""
        origin = self._document.origin
        if origin.path is None or self._jobs.is_busy(f"write {origin.path}"):
            return False
        return stamp_of(origin.path) not in (None, origin.stamp)

    def write(self, path: Path, then: Callable[[], object] | None = None) -> None:
        """Replace whatever is at `path`. `then` is called only if that succeeds."""
        frame, view, revision, origin = self._document.version

        def write(progress: Progress) -> FileStamp | None:
            save_experiment(path, frame.experiment, view, progress)
            return stamp_of(path)

        def saved(stamp: FileStamp | None) -> None:
            origin.path, origin.stamp = path, stamp
            origin.saved, origin.saved_steps = revision, frame.experiment.steps_taken
            self._preferences.remember_file(path)
            self._notices.tell(Finding(f"Saved {path.name} at step {frame.run.steps:,}.", "good"))
            if then:
                then()

        self._jobs.start(f"write {path}", write, saved, "Saving…")

    def export(self, path: Path, write: Work) -> None:
        """Have `write` make a file for another program, and say when it is there."""
        self._jobs.start(f"write {path}", write, lambda _: self.note_export(path), "Exporting…")

    def note_export(self, path: Path) -> None:
        self._notices.tell(Finding(f"Exported {path.name}.", "good"))


class RecoveryCopies:
    """One window's copies of its unsaved work: a saved run for each page that has any.

    All their names begin with the `owner`. A JSON file beside a copy names its lesson and page.
    """

    def __init__(self, folder: Path, owner: str = "") -> None:
        self.folder, self.owner = folder, owner or uuid.uuid4().hex
        self._written: dict[Origin, tuple[Path, Version]] = {}

    @classmethod
    def all_in(cls, folder: Path) -> list["RecoveryCopies"]:
        """Those of every window that has any, the latest first."""
        owners = (path.name.partition(".")[0] for path in reversed(_by_age(folder)))
        return [cls(folder, owner) for owner in dict.fromkeys(owners)]

    @property
    def paths(self) -> list[Path]:
        """The saved runs, the latest last."""
        return [path for path in _by_age(self.folder) if self._owns(path)]

    def write(self, unsaved: list[Version]) -> None:
        """Make the copies match the `unsaved` work. Old ones go only once the new are written."""
        for version in unsaved:
            self._written[version.origin] = self._write_one(version)
        self._written = {version.origin: self._written[version.origin] for version in unsaved}
        self._delete(keeping={path for path, _ in self._written.values()})

    def read(self, progress: Progress) -> list[Version]:
        """The work as unsaved versions, the latest last."""
        return [_read_copy(path, progress) for path in self.paths]

    def hand_over(self, heir: "RecoveryCopies") -> None:
        """Rename the files, so that they belong to the window that has restored them."""
        for path in list(filter(self._owns, self.folder.iterdir())):
            path.replace(path.with_name(f"{heir.owner}.{path.name.partition('.')[2]}"))

    def discard(self) -> None:
        self._written = {}
        self._delete(keeping=set())

    def _write_one(self, version: Version) -> tuple[Path, Version]:
        fresh = self.folder / f"{self.owner}.{uuid.uuid4().hex}{SUFFIX}"
        path, written = self._written.get(version.origin, (fresh, None))
        if version is not written:
            page = version.origin.page
            place = page and [str(page.path.absolute()), page.number, page.values["title"]]
            write_text(path.with_suffix(".json"), json.dumps(place))
            save_experiment(path, version.frame.experiment, version.view)
        return path, version

    def _owns(self, path: Path) -> bool:
        return path.name.partition(".")[0] == self.owner and path.suffix in (SUFFIX, ".json")

    def _delete(self, keeping: set[Path]) -> None:
        for path in list(filter(self._owns, self.folder.glob("*"))):
            if path.with_suffix(SUFFIX) not in keeping:
                path.unlink(missing_ok=True)


def _by_age(folder: Path) -> list[Path]:
    """The saved runs in a folder, oldest first. Another window may delete some meanwhile."""
    stamps = {path: stamp for path in folder.glob(f"*{SUFFIX}") if (stamp := stamp_of(path))}
    return sorted(stamps, key=stamps.__getitem__)


def _read_copy(path: Path, progress: Progress) -> Version:
    """If the copy's page is no longer in its lesson, the work comes back without the lesson."""
    opened = Opened.saved_in(path, progress)._replace(path=None)
    version = Version.of(opened)
    with suppress(OSError, ValueError, TypeError, LookupError):
        name, number, title = json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))
        lesson = read_lesson(Path(name))
        pages = [page for page in lesson.pages if page.values["title"] == title]
        page = min(pages, key=lambda page: abs(page.number - number))
        page.set_up(progress)  # Its question needs the set-up.
        version = Version.of(opened, lesson, page)
    return version._replace(revision=Revision.new())
