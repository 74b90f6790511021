"""Errors whose messages are written for the user or the model, and shown without a traceback."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class HermesError(Exception):
    exit_code = 1


class ConfigError(HermesError):
    """Wrong flags or settings: no run took place."""

    exit_code = 2


class MissingExtra(ConfigError):
    pass


class ToolError(Exception):
    """A failure to tell the model: what was wrong, the right form, and what to try next.

    `kind` becomes the error type, and decides retries. `fatal` ends the run. `repeatable` says
    that this call is safe to try again, though its tool is not read-only.
    """

    def __init__(
        self,
        message: str,
        kind: str = "tool_error",
        *,
        fatal: bool = False,
        repeatable: bool = False,
    ) -> None:
        super().__init__(message)
        self.kind, self.fatal, self.repeatable = kind, fatal, repeatable


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the import of an optional library, so that its absence says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        install = f'{sys.executable} -m pip install "hermes-loop[{extra}]"'
        raise MissingExtra(f"This needs {error.name}. Install it with: {install}") from None


def did_you_mean(name: str, names: Iterable[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, list(names), n=1, cutoff=0.5)
    return f" Did you mean {close[0]}?" if close else ""
