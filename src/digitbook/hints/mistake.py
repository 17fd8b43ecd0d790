"""What a failing check raises."""

from collections.abc import Iterator
from contextlib import contextmanager

VAGUE = (
    "raised an error",
    "wrong values",
    "wrong shape",
    "out by a constant factor",
    "gradient disagrees with finite differences",
)


class Mistake(AssertionError):
    """`kind` is a short fixed phrase to count; `advice` is for the student.

    Both are shown even for a hidden test, so neither may quote its data.
    """

    def __init__(self, kind: str, advice: str) -> None:
        super().__init__(kind, advice)
        self.kind, self.advice = kind, advice

    def __str__(self) -> str:
        return f"{self.kind}: {self.advice}"


def require(condition: object, kind: str, advice: str) -> None:
    """An assert that names the mistake."""
    if not condition:
        raise Mistake(kind, advice)


@contextmanager
def blaming(kind: str, advice: str) -> Iterator[None]:
    """For a case with one new feature: put a vague failure down to that feature."""
    try:
        yield
    except Mistake as mistake:
        if mistake.kind not in VAGUE:
            raise
        raise Mistake(kind, advice) from mistake.__cause__ or mistake
