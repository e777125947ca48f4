"""The one error that users are meant to see."""


class NdxError(Exception):
    """ndx cannot run as it is set up. An unsuccessful fix is a `Refusal` instead; anything else is a bug."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"

    @property
    def summary(self) -> str:
        """Without the output of a command, which may follow the cause's first line."""
        return " ".join([*self.cause.splitlines()[:1], self.remedy])


class OutOfTimeError(Exception):
    """The run's time budget ended in the middle of a step. The loop stops there, and keeps the finished cycles."""
