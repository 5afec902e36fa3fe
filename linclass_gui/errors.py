"""The errors that linclass reports to its users."""


class LinclassError(ValueError):
    """Bad input or a failed run. The message names the cause and the remedy."""


class DivergedError(LinclassError):
    """The numbers ran away during `step`, so `step - 1` is the last one that can be shown."""

    def __init__(self, step: int) -> None:
        super().__init__(
            f"Training diverged at step {step:,}: each update overshot by more than the last. "
            "Lower the learning rate, or standardise the features."
        )
        self.step = step
