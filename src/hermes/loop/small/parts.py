"""A task of several steps, as several tasks. A small model does one, and forgets the rest."""

import re

from hermes.loop.small.clauses import VERB
from hermes.loop.small.wish import MOST_READ, Wish
from hermes.loop.small.wording import QUOTED

MOST_JOINTS = 12
_JOINT = re.compile(
    r"(?P<then>[,.;]? (?:and )?then,? |\. (?:after that|afterwards|once \w+.{1,3} done),? "
    r"|,? and (?=in the (?:copy|original|new))|[，。；](?:然后|再|.?完了?(?=把)|之后|最后(?=把)))"
    rf"|(?:,? and |\. )(?!call it)(?={VERB}\s|tell me)"
    r"|[，。；](?:并且?|顺便)?(?=告诉我| ?\S+\.\w+ ?里)",
    re.I,
)
_LEANS = re.compile(
    r"\b(it|them|that|those|result|you|save|write|store|export|^list|its(?!.* (to|from) ))\b"
    r"|它|结果|了|存|写"
)
REFERENCE = re.compile(r"\b(links?|imports?|href|src|match|new name|references?)\b|也跟着|链接")


def parts(task: str) -> list[str]:
    """The task, or an order and what is to follow it, if each makes sense without the other."""
    if len(task) >= MOST_READ or "\n" in task:
        return [task]
    unquoted = QUOTED.sub(lambda quote: "x" * len(quote[0]), task)
    for joint in list(_JOINT.finditer(unquoted))[:MOST_JOINTS]:
        first, rest = task[: joint.start()], task[joint.end() :]
        if _stand_alone(Wish(first), Wish(rest), in_turn=bool(joint["then"])):
            # "His" needs the sentence that the task began with.
            who = first.rpartition(". ")[0] if re.search(r"\b(his|her|their)\b", rest) else ""
            return [f"{first}.", *parts(f"{who}. {rest}" if who else rest)]
    return [task]


def _stand_alone(first: Wish, rest: Wish, in_turn: bool) -> bool:
    if not (first.orders and (first.files or first.handles) and (rest.asks or rest.orders)):
        return False
    leans = _LEANS.search(rest.own_words.partition("x.txt")[0])
    if rest.asks:
        is_past = len(first.files) < 2 and re.search(r"\b(was|were)\b", rest.words)
        return not (is_past or re.search(r"\b(you|its|which file)\b|了", rest.words))
    if first.handles and rest.handles:  # such as a folder that is made to move things into
        return in_turn or bool(first.files and rest.files)
    if rest.handles:
        return bool(first.files) and (in_turn or not (rest.is_copy or first.says("excepts")))
    if first.handles:
        is_edit = rest.files or rest.says("alters", "by_line") or in_turn
        return bool(first.files and is_edit and (REFERENCE.search(rest.words) or not leans))
    is_other = rest.files and set(rest.files).isdisjoint(first.files) and not first.computes
    return not leans and bool(in_turn or (is_other and not first.shortens))
