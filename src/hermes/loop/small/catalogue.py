"""The labels of `recipes.toml`, each with its kind and its recipes."""

from functools import cache
from typing import NamedTuple

from hermes.loop.small.wording import book

PICKS = (
    "one", "folder", "all", "name", "content", "except", "newest", "oldest", "listed", "empty",
    "most", "least",
)  # fmt: skip


class Entry(NamedTuple):
    kind: str
    recipes: dict[str, str]  # by what they start from


@cache
def catalogue() -> dict[str, Entry]:
    return {
        label.replace("*", pick): Entry(kind, recipes)
        for kind, entries in book("recipes.toml").items()
        if kind != "files"
        for labels, recipes in entries.items()
        for label in labels.split(", ")
        for pick in PICKS
    }


def is_change(label: str) -> bool:
    return catalogue()[label].kind in ("edit", "handle") or label in (
        "other change",
        "write",
        "mend",
    )
