"""A local-first agent loop that stops when the work is checked, or says why not."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hermes.agent import Agent
    from hermes.client import Client
    from hermes.errors import ConfigError, HermesError, ToolError
    from hermes.runtime.result import Result
    from hermes.tools.context import Context
    from hermes.tools.tool import tool

__version__ = "0.1.0"
__all__ = [
    "Agent",
    "Client",
    "ConfigError",
    "Context",
    "HermesError",
    "Result",
    "ToolError",
    "tool",
]

# Imported on first use, so that a command loads only what it needs.
_HOMES = {
    "Agent": "agent",
    "Client": "client",
    "ConfigError": "errors",
    "Context": "tools.context",
    "HermesError": "errors",
    "Result": "runtime.result",
    "ToolError": "errors",
    "tool": "tools.tool",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hermes' has no attribute {name!r}")
    return getattr(import_module(f"hermes.{_HOMES[name]}"), name)
