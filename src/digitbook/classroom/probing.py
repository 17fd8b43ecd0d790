"""Run a test a second time, on a spoilt answer, to see that it can still fail."""

import json
import os
import signal
import sys
from collections.abc import Callable, Collection, Mapping
from typing import Any

from .spoiling import SPOILERS

Reply = Mapping[str, object]


class Probe:
    """Made just before the real run, so that it meets whatever that run meets."""

    def __init__(
        self,
        test: Callable[[], Reply],
        notebook: dict[str, Any],
        answers: Collection[str],
        spoiler: str,
    ) -> None:
        self.test, self.notebook, self.spoil = test, notebook, SPOILERS[spoiler]
        self.answers = {name: notebook[name] for name in answers if name in notebook}
        if sys.platform != "win32":  # a copy of this process waits to be told to go
            orders, self.go = os.pipe()
            self.replies, reply = os.pipe()
            self.copy = os.fork()
            if not self.copy:
                self.serve(orders, reply)
            os.close(orders)
            os.close(reply)

    def serve(self, orders: int, reply: int) -> None:
        try:
            if seconds := int(os.read(orders, 20)):
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(seconds)
                os.write(reply, json.dumps(self.run()).encode())
        finally:
            os._exit(0)

    def run(self) -> Reply:
        self.notebook.update(
            {n: self.spoil(value) for n, value in self.answers.items()}
        )
        try:
            return {
                key: v for key, v in self.test().items() if key in ("error", "value")
            }
        finally:
            self.notebook.update(self.answers)

    def finish(self, seconds: int) -> Reply:
        """The test's reply, if it comes in time. With 0 seconds, it is not run."""
        if sys.platform == "win32":
            return self.run() if seconds else {}
        os.write(self.go, str(seconds).encode())
        os.waitpid(self.copy, 0)
        os.set_blocking(self.replies, False)
        with open(self.replies, "rb", 0) as pipe:  # noqa: PTH123
            reply = pipe.read(1000)
        os.close(self.go)
        return json.loads(reply) if reply else {"error": "no reply"}
