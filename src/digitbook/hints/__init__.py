"""Checks for the assignments, which say what is probably wrong with an answer.

Nothing here knows a solution. A check brings the right answer, and perhaps some
known wrong ones, and these functions work out how the student's answer differs.
"""

from .answers import Suspect, compare, numbers, parts
from .calls import refuses, watched
from .gradients import check_layer, slopes
from .mistake import Mistake, blaming, require

__all__ = [
    "Mistake",
    "Suspect",
    "blaming",
    "check_layer",
    "compare",
    "numbers",
    "parts",
    "refuses",
    "require",
    "slopes",
    "watched",
]
