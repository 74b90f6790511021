"""What a tool is told about its call, and how it says that it must ask."""

from collections.abc import Set
from dataclasses import dataclass, field
from pathlib import Path

from hermes.config import Config
from hermes.config.secrets import Secrets
from hermes.loop.permit import EVERYTHING
from hermes.loop.values import Need
from hermes.resources import Resources


class Unmet(Exception):
    """The call has done nothing yet, and will be made again once a person has answered."""

    def __init__(self, need: Need) -> None:
        self.need = need


@dataclass(frozen=True, kw_only=True)
class Context:
    """A tool gets this through any parameter of this type."""

    config: Config
    workspace: Path  # resolved
    secrets: Secrets
    run_id: str = ""
    ref: str = ""  # of this call; with the run id, it is the same after a restart
    owner: str = ""
    granted: Set[str] = frozenset()  # the keys of the needs that are met
    protected: tuple[str, ...] = ()  # patterns, as in .gitignore, of what must never change
    addresses: Set[str] = frozenset()  # word for word from the user or a web result
    result_tokens: int = 8000  # what a page may take
    resumed: bool = False  # the call had started before a crash
    resources: Resources = field(default_factory=Resources)  # closed when the run stops
    shared: Resources = field(default_factory=Resources)  # kept warm between runs

    def require(self, need: Need) -> None:
        """Go on only with a person's approval. Call it before doing anything."""
        if need.key not in self.granted and EVERYTHING not in self.granted:
            raise Unmet(need)
