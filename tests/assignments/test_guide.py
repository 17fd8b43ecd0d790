"""The examples in docs/tasks.md pass, and catch the slips that they say they do."""

import re
from pathlib import Path

import numpy as np
import pytest

from digitbook import hints

GUIDE = (Path(__file__).parents[2] / "docs/tasks.md").read_text("utf-8")
CODE = "\n".join(re.findall(r"(?s)```python\n(.*?)```", GUIDE))


@pytest.mark.parametrize(
    ("right", "wrong", "kind"),
    [
        ("mean(axis=0)", "mean(axis=1, keepdims=True)", "wrong axis"),
        ("mean(axis=0)", "mean()", "one mean for all"),
        ("2 * x * dy", "2 * x", "dy not used"),
    ],
)
def test_the_examples(right, wrong, kind):
    names = {"np": np, "hints": hints, "Suspect": hints.Suspect}
    exec(CODE, dict(names))
    with pytest.raises(hints.Mistake, match=kind):
        exec(CODE.replace(right, wrong), names)
