"""Train rows of "Published and reproduced" from scratch, and record the results."""

import argparse
import json
import math
import time
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from statistics import mean, variance
from typing import Any

import numpy as np

from digitbook import Split, load_mnist
from digitbook.files import replacing

from ..machine import hardware, versions
from .fingerprint import fingerprint
from .rows import ROWS, Row

RESULTS = Path(__file__).parents[2] / "book" / "reproduced.json"
SEEDS = 0, 1, 2


def measure(row: Row, train: Split, held_out: Split) -> dict[str, Any]:
    """Run the recipe once per seed. The interval covers sampling and seeds together."""
    scores, start = [], time.process_time()
    for seed in SEEDS:
        scores.append(row.recipe(train, held_out, np.random.default_rng(seed)))
        print(f"  seed {seed}: {scores[-1].value:.2f} {row.unit}", flush=True)
    values = [score.value for score in scores]
    # Every seed meets the same held-out images, so their share does not average away.
    sampling = mean(score.standard_error**2 for score in scores)
    margin = 1.96 * math.sqrt(sampling + variance(values) / len(values))
    return {
        "recipe": " ".join((row.recipe.__doc__ or "").split()),
        "fingerprint": fingerprint(row.recipe),
        "unit": row.unit,
        "target": row.target,
        "seeds": SEEDS,
        "values": [round(value, 3) for value in values],
        "mean": round(mean(values), 3),
        "interval": [round(mean(values) + side * margin, 3) for side in (-1, 1)],
        "met": row.is_met_by(mean(values)),
        "processor_minutes_per_seed": round(
            (time.process_time() - start) / 60 / len(SEEDS), 2
        ),
        "date": date.today().isoformat(),
        "versions": versions("digitbook", "numpy"),
        "hardware": hardware(),
    }


def record(path: Path, name: str, result: dict[str, Any]) -> None:
    results = json.loads(path.read_bytes()) if path.exists() else {}
    text = json.dumps({**results, name: result}, indent=1, ensure_ascii=False)
    with replacing(path) as file:
        file.write(f"{text}\n".encode())


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python run.py reproduce", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"any of {', '.join(ROWS)}")
    parser.add_argument("--out", type=Path, default=RESULTS, help="the results file")
    parser.add_argument(
        "--validation",
        action="store_true",
        help="for trying recipes: score on 5,000 held-out images and record nothing",
    )
    options = parser.parse_args(arguments)
    if unknown := set(options.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}; try --help")
    if not options.out.parent.is_dir():
        parser.error(f"there is no folder {options.out.parent}")
    data = load_mnist(validation=5000 if options.validation else 0)
    held_out = data.validation if options.validation else data.test
    for name in options.rows or ROWS:
        print(name, flush=True)
        result = measure(ROWS[name], data.train, held_out)
        verdict = "met" if result["met"] else "MISSED"
        print(f"  mean {result['mean']}, target {result['target']}: {verdict}")
        if not options.validation:
            record(options.out, name, result)


if __name__ == "__main__":
    main()
