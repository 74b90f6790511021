"""Running a function in a process of its own, within limits of time and memory.

A hostile file or query can make a parser or a database engine crash, spin or swell. A thread
cannot be stopped; a process can, and its libraries leave with it.
"""

import asyncio
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import Any, TypeVar, cast

from hermes.errors import HermesError, ToolError

T = TypeVar("T")
MOST_MEMORY = 2 * 2**30


async def apart(
    what: str, seconds: float, function: Callable[..., T], *args: Any, memory: int = MOST_MEMORY
) -> T:
    """`what` names the work in errors, as in "Reading a.pdf"."""
    import psutil

    # -P: nothing in the current folder is imported.
    command = sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"
    child = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    assert child.stdin and child.stdout
    child.stdin.write(pickle.dumps((function, args)))
    reply, give_up_at = asyncio.create_task(child.stdout.read()), time.monotonic() + seconds
    try:
        while not (await asyncio.wait([reply], timeout=0.05))[0]:
            if time.monotonic() > give_up_at:
                raise ToolError(f"{what} was stopped at the limit of {seconds:g} s.", "too_slow")
            with suppress(psutil.Error):  # a launcher, as in a Windows venv, has a child
                top = psutil.Process(child.pid)
                if sum(p.memory_info().rss for p in (top, *top.children())) > memory:
                    limit = f"{memory >> 20} MiB of memory"
                    raise ToolError(f"{what} was stopped at the limit of {limit}.", "too_large")
    finally:
        child.stdin.close()
        if not reply.done():
            with suppress(ProcessLookupError):
                child.kill()
        await child.wait()
    if child.returncode:
        raise ToolError(f"{what} crashed: the input is damaged or far too large.", "bad_input")
    result, problem, kind = pickle.loads(await reply)
    if kind:
        raise ToolError(problem or f"{what} failed: {result}", kind)
    return cast(T, result)


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # libraries print
    function, args = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    try:
        reply = function(*args), "", ""
    except (ToolError, HermesError) as error:
        reply = None, str(error), getattr(error, "kind", "missing_extra")
    except Exception as error:
        reply = f"{type(error).__name__}: {error}", "", "bad_input"
    with replies:
        pickle.dump(reply, replies)
    os._exit(0)


def _leave_with_parent() -> None:
    os.read(0, 1)
    os._exit(0)
