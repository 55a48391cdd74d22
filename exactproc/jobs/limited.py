"""One task under a time limit, on a worker that is not ours.

Such a worker may be a daemon with threads, which cannot fork. So the task gets a new interpreter,
which can be ended even inside FLINT.
"""

import os
import pickle
import sys
from collections.abc import Callable
from typing import Any

from exactproc.jobs import tasks
from exactproc.jobs.tasks import Failure


def overdue(seconds: float) -> Failure:
    """The outcome of a task that outstayed its limit."""
    return Failure(f"not done in {seconds:g} s: raise --row-timeout", True)


def attempt(task: Callable[[], Any], seconds: float) -> Any:
    """The task's outcome. Its time begins once the interpreter has loaded the package."""
    import subprocess

    command = [
        sys.executable,
        "-c",
        f"from exactproc import *; from {__name__} import serve; serve()",
    ]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0, env=environment) as child:
        try:
            assert child.stdout is not None
            child.stdout.read(1)
            reply, _ = child.communicate(pickle.dumps(task), seconds)
        except subprocess.TimeoutExpired:
            return overdue(seconds)
        finally:
            child.kill()
    return pickle.loads(reply) if reply else Failure("its process died", True)


def serve() -> None:
    """Says that it is ready, and answers the task on standard input."""
    with open(os.dup(1), "wb") as answers:
        os.dup2(2, 1)  # what the task prints is no answer
        answers.write(b".")
        answers.flush()
        reply = tasks.attempt(lambda: pickle.dumps(pickle.load(sys.stdin.buffer)()))
        answers.write(pickle.dumps(reply) if isinstance(reply, Failure) else reply)
    os._exit(0)
