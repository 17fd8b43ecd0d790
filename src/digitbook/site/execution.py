"""Run the notebooks side by side, so that MyST-NB finds them all in its cache."""

# mypy: allow-untyped-calls

import os
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from importlib import import_module
from pathlib import Path
from typing import Any

import nbformat
from jupyter_cache import get_cache
from sphinx.application import Sphinx

from ..processes import count_jobs
from .cache import has_clean_run, store
from .kernels import Run


def run_notebooks(app: Sphinx, env: Any, to_read: list[str]) -> None:
    settings = env.mystnb_config
    cache, runs = get_cache(settings.execution_cache_path), []
    # The book's long chapters come late, and are best started early.
    for page in sorted(env.found_docs, reverse=True):
        path = Path(env.doc2path(page))
        if path.suffix != ".ipynb" or any(
            map(path.match, settings.execution_excludepatterns)
        ):
            continue
        notebook = nbformat.read(path, as_version=4)
        own = settings.copy(**notebook.metadata.get("mystnb", {}))
        if own.execution_mode == "cache" and not has_clean_run(cache, notebook):
            runs.append(Run(path, notebook, own))
            to_read.extend({page} - set(to_read))
    if runs:
        # Or each kernel would list the fonts, and warn if that took 5 seconds.
        import_module("matplotlib.font_manager")
        run_all(runs, cache, count_jobs())


def run_all(runs: list[Run], cache: Any, jobs: int) -> None:
    """After a failure, start no more, but keep what the others finish."""
    waiting = sorted(runs, key=lambda run: run.alone)
    running: dict[Future[None], Run] = {}
    ending = []
    with ThreadPoolExecutor(jobs) as pool:
        try:
            while waiting or running:
                while waiting and has_room(waiting[0], list(running.values()), jobs):
                    run = waiting.pop(0)
                    running[pool.submit(run.execute)] = run
                names = " and ".join(run.path.stem for run in running.values())
                print(f"Running {names}; {len(waiting)} more to start", flush=True)
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    future.result()
                    if not finish(running.pop(future), cache):
                        waiting.clear()
        except BaseException as error:
            for run in running.values():
                run.stop()
            if not isinstance(error, KeyboardInterrupt):
                raise
            ending.append("Stopped. The finished chapters are kept.")
    # An exception would get a long traceback. A stopped run has not failed.
    ending += [run.failure for run in runs if run.failure and not run.stopped]
    if ending:
        raise SystemExit("\n".join(ending))


def has_room(run: Run, running: list[Run], jobs: int) -> bool:
    return len(running) < (1 if run.alone else jobs)


def finish(run: Run, cache: Any) -> bool:
    if run.failure:
        print(f"  {run.path.stem} FAILED. Wait for the error, or Ctrl-C to see it now.")
    else:
        print(f"  {run.path.stem} took {run.seconds:.0f} s", flush=True)
        store(cache, run.path, run.notebook, run.seconds)
    return not run.failure


def setup(app: Sphinx) -> None:
    os.environ["TQDM_DISABLE"] = "1"  # kernels inherit this: no dead bars on the pages
    app.connect("env-before-read-docs", run_notebooks)
