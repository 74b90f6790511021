"""A task of several steps, as several tasks. A small model does one, and forgets the rest."""

import re
from collections.abc import Callable
from itertools import combinations, islice

from hermes.loop.small.cues import guesses, tokens
from hermes.loop.small.wish import MOST_READ, SPARING, Wish
from hermes.loop.small.wording import HAN, QUOTED, signs

LEAST_CHANCE = 0.55  # that a joint is one between steps
MOST_JOINTS = 12
_OF_ONE_FILE = ("set", "remove", "append", "prepend", "raise", "lower", "sort", "dedupe", "upper")
_JOINT = re.compile(
    r"(?<=[,.;?!]) (?=\S)|(?<![,.;?!]) (?=(?:and|then),? )|(?<=[，。；？])(?=.)|(?<=\w)(?=并)"
)
_PRELUDE = re.compile(
    r"(?i)^((please|first|now|just|also|(can|could|would) you|i need you to|once \w+\S* done"
    r"|in (x\.txt|the \w+|it)),? )+"
)
_SAVING = re.compile(r"(?i)save (it|that|this|them|the result) (as|to|in) |另存")
_LINK = re.compile(r"^((and|then|also|after that|afterwards|finally),? |然后|再|并且?|顺便)+", re.I)


def parts(task: str, wish: Callable[[str], Wish]) -> list[str]:
    if len(task) >= MOST_READ or "\n" in task:
        return [task]
    whole = wish(task)
    best, at = max(((_chance(whole, task, at, wish), at) for at in joints(task)), default=(0, 0))
    if best < LEAST_CHANCE:
        return _by_file(task, whole)
    return [*parts(task[:at].rstrip(" ,;，；"), wish), *parts(unlinked(task[at:]), wish)]


def _chance(whole: Wish, task: str, at: int, wish: Callable[[str], Wish]) -> float:
    """That a new step starts here."""
    first, rest = wish(task[:at]), wish(unlinked(task[at:]))
    found, is_linked = joint_cues(whole, task, at, first, rest), _LINK.match(task[at:])
    is_aside = "bids11" not in found or (first.means("create") and not rest.files)
    only_spares = not SPARING.sub("", rest.words).strip(" .。，")
    is_one_move = whole.means("transfer") and (first.label, rest.label) == ("remove", "append")
    if (is_aside and not is_linked) or only_spares or is_one_move or _SAVING.match(rest.own_words):
        return 0
    chance = dict(guesses("joints", found, ("cut", "whole")))["cut"]
    are_sure = all(side.guesses[0].chance > 0.8 for side in (first, rest)) and "bids11" in found
    are_unlike = {first.kind, rest.kind} == {"edit", "handle"} and not first.means("create")
    return max(chance, LEAST_CHANCE * (are_sure and are_unlike))


def _by_file(task: str, wish: Wish) -> list[str]:
    """The same change to two files is two changes."""
    if not (len(wish.files) == 2 and wish.kind == "edit" and wish.means(*_OF_ONE_FILE)):
        return [task]
    one, other = map(re.escape, wish.files)
    found = re.search(rf"(both )?{one}(,? and (in |from |to )?| ?[和与跟、] ?){other}", task)
    return [task.replace(found[0], name) for name in wish.files] if found else [task]


def unlinked(step: str) -> str:
    return _LINK.sub("", step.strip(" ,;，；"))


def joints(task: str) -> list[int]:
    unquoted = QUOTED.sub(lambda quote: "x" * len(quote[0]), task)
    return [joint.end() for joint in islice(_JOINT.finditer(unquoted), MOST_JOINTS)]


def _bid_cues(first: str, rest: str, link: str) -> list[str]:
    """Whether the first has an order, and whether the rest starts with one."""
    bids = signs("signs.toml")["bids"]

    def is_order(clause: str) -> bool:
        is_chinese = HAN.search(clause)
        return bool(bids.search(clause) if is_chinese else bids.match(_PRELUDE.sub("", clause)))

    has = any(map(is_order, re.split(r"[,.;:!?] | and | so | - ", first)))
    starts = is_order(re.split("[，。]", rest)[0])
    both = f"bids{int(has)}{int(starts)}"
    return [f"has{int(has)}", f"starts{int(starts)}", both, f"{both}{link}", f"{both}!"]


def joint_cues(whole: Wish, task: str, at: int, first: Wish, rest: Wish) -> set[str]:
    kinds = [f"{side.kind}{'?' * (side.guesses[0].chance < 0.6)}" for side in (first, rest)]
    sides = (whole, first, rest)
    start = tokens(task[at:])[:4]
    return {
        *(f"<{cue}" for cue in first.cues if cue[0] in "@#^"),
        *(f">{cue}" for cue in rest.cues if cue[0] in "@#^"),
        *_bid_cues(first.own_words, rest.own_words, start[0] if start else ""),
        *(f"{n}={token}" for n, token in enumerate(start)),
        f"={'_'.join(first.tokens[-1:] + start[:1])}",
        f"={'_'.join(start[:2])}",
        *(f"{side}:{kind}" for side, kind in enumerate(kinds)),
        *(f"{n}:{word}" for n, side in enumerate((first, rest)) for word in side.label.split()),
        "+".join(kinds),
        f"same{''.join(str(int(a.label == b.label)) for a, b in combinations(sides, 2))}",
        f"sure{''.join(str(int(3 * side.guesses[0].chance - 0.3)) for side in sides)}",
        f"whole:{whole.label.replace(' ', '_')}",
        f"files{min(len(first.files), 2)}{min(len(rest.files), 2)}",
    }
