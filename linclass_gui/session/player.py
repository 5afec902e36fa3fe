"""Run, pause, step and seek, each as a request to the training thread."""

from collections.abc import Callable

from linclass_gui.base.errors import LinclassError
from linclass_gui.runs.run import Run
from linclass_gui.session.document import Document
from linclass_gui.session.events import EventLoop, Signal, Timer
from linclass_gui.session.frames import Frame
from linclass_gui.session.notices import Notices
from linclass_gui.session.worker import Request, Worker

LONG_JUMP = 500  # new steps, beyond which a jump shows its progress

_ANSWER_FIRST = "That would show the answer. Press Check or Show the answer, or P to stop practice."


class Player:
    """Moves the document from step to step. The frames come back from a Worker."""

    def __init__(self, document: Document, notices: Notices, loop: EventLoop) -> None:
        self.changed = Signal()  # started or stopped
        self.compiling = Signal()  # repeated while training waits for the compiler
        self.document, self.notices = document, notices
        self.running = False  # on its way to a goal
        self.settled = False  # the state shows the answer to the last request
        # While the next step is a practice question, the player will not stop on its answer.
        self.is_question_open: Callable[[], bool] = lambda: False
        self._request = Request(0, document.experiment)
        self._worker = Worker(loop, self._receive, self._fail, self.compiling.emit)
        self._shown = Timer(loop, self._worker.acknowledge)
        document.opened.connect(self.pause)
        document.undone_or_redone.connect(self.pause)
        document.edited.connect(self._resume)
        document.setup_changed.connect(self._follow_view)
        self._follow_view()

    def start(self) -> None:
        """Start the training thread, which runs until `shut_down`."""
        self._worker.start()
        self.pause()

    def toggle(self) -> None:
        if self.running:
            self.pause()
        else:
            self.notices.dismiss()
            self.play()

    def play(self) -> None:
        """Train at the chosen speed to the last epoch or, from there, for as many epochs again."""
        run = self.document.run
        laps = run.position(run.steps)[0] // run.epochs + 1
        self._go(run.step_after(laps * run.epochs), paced=True)

    def pause(self) -> None:
        self._ask(self.document.run.steps)

    def step(self) -> None:
        self.seek(self._wanted + 1)

    def step_to_answer(self, step: int) -> None:
        """Take the step that a practice question asks about."""
        self.notices.dismiss()
        self._ask(step)

    def back(self) -> None:
        self.seek(self._wanted - 1)

    def finish_epoch(self) -> None:
        run = self.document.run
        self.seek(run.step_after(run.position(self._wanted)[0] + 1))

    def next_mistake(self) -> None:
        """Go on to the next misclassified sample, looking no further than one whole epoch."""
        if self.is_question_open():
            self.notices.tell(_ANSWER_FIRST)
            return
        run = self.document.run
        self.notices.dismiss()
        self._go(run.segment.whole_epoch_after(run.steps), until_mistake=True)

    def seek(self, step: int) -> None:
        """Go to a step as fast as possible."""
        if step == self._wanted + 1 and self.is_question_open():
            self.notices.tell(_ANSWER_FIRST)
            return
        self.notices.dismiss()
        step = self.document.run.within_reach(max(0, step))
        if step > self.document.run.reached + LONG_JUMP:
            self._go(step)
        else:
            self._ask(step)

    def shut_down(self) -> None:
        self._request = Request(-1, self.document.experiment)
        self._worker.shut_down()

    @property
    def run(self) -> Run:
        return self.document.run

    @property
    def is_playing(self) -> bool:
        """Whether it is running at the chosen speed, and not hurrying to a step."""
        return self.running and self._request.paced

    @property
    def is_single_stepping(self) -> bool:
        return not self._request.goal

    @property
    def _wanted(self) -> int:
        """The step last asked for, so that quick key presses add up before the worker answers."""
        return (self.document.run if self.running or self.settled else self._request.run).steps

    def _go(self, goal: int, paced: bool = False, until_mistake: bool = False) -> None:
        step, goal = self.document.run.steps, self.document.run.within_reach(goal)
        self._ask(step, goal if goal > step else None, paced, until_mistake)

    def _ask(
        self, step: int, goal: int | None = None, paced: bool = False, until_mistake: bool = False
    ) -> None:
        generation = self._request.generation + 1
        experiment, peek = self.document.experiment.at(step), self.document.view.practice
        is_new = experiment.run.segments[-1] is not self._request.run.segments[-1]
        self._request = Request(
            generation,
            experiment,
            goal,
            paced,
            until_mistake,
            is_new,
            peek,
            self.document.shows_all_runs,
        )
        self.running, self.settled = goal is not None, False
        self._worker.request(self._request)
        self.changed.emit()

    def _resume(self) -> None:
        """Tell the worker of an edit, and go on playing, or with a jump that it has not altered."""
        if self.is_playing and self.document.in_gesture:  # Hold still, and go on afterwards.
            self._ask(self.document.run.steps, paced=True)
            self.running = True
            self.changed.emit()
        elif self.is_playing:
            self.play()
        elif self.running and self.run.segments[-1] is self._request.run.segments[-1]:
            self._go(self._request.goal or 0, until_mistake=self._request.until_mistake)
        else:
            self.pause()

    def _follow_view(self) -> None:
        self._worker.set_speed(self.document.view.speed)
        needs_a_peek = self.document.view.practice and not self._request.peek
        if needs_a_peek or self.document.shows_all_runs != self._request.together:
            self.pause()

    def _receive(self, frame: Frame, generation: int) -> None:
        try:
            if generation == self._request.generation:
                self._show(frame)
        finally:
            self._shown.start(0.001)  # It fires after the repaint that the frame causes.

    def _show(self, frame: Frame) -> None:
        if frame.snapshot.stop:
            self.settled = True
            self.running = self.running and self._request.goal is None
        self.document.show(frame)
        if frame.snapshot.stop:
            self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self.running, self.settled = False, True
        self.changed.emit()
        if not isinstance(error, LinclassError):  # such as from a rule of one's own
            raise error
        self.notices.tell(str(error))
