"""Picking names, words and numbers out of English and Chinese text."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Any

from hermes.loop.text import has

HAN = re.compile(r"[\u4e00-\u9fff]")
_ENDING = (
    r"\.(?:txt|md|rst|tex|jsonl?|[ct]sv|ya?ml|toml|ini|conf|cfg|xml|html|css|js|ts|py|sh|sql|log"
    r"|env|svg|pdf|docx|xlsx|png|jpg)"
    r"(?:\.(?:bak|backup|old|orig|disabled|example|sample))?(?![A-Za-z0-9_(]|\.\w)"
)
FILE = re.compile(
    r"(?:(?<![\w./:~*-])|(?<=[a-z])(?=[\u4e00-\u9fff]))(?![A-Z]\w+\.js\b|console\.log)"
    rf"(?:[\w./-]{{0,200}}?[^\W的是成为有]{_ENDING}"
    r"|(?:[\w-]+/)*\.(?:env|git\w+|\w+(?:rc|ignore|config|-version))\b(?!\.\w))"
    r"|(?:(?<=file called )|(?<=file named ))\w+(?:[./-]\w+)*\b(?! \S+\.\w)"
)
ENDING = re.compile(r"(?a)(?<!\w)\.\w+")  # on its own, as in "all .txt files"
QUOTED = re.compile(
    r"“[^”\n]{1,200}”|「[^」\n]{1,200}」|\"[^\"\n]{1,200}\"|\B'[^'\n]{1,200}'\B", re.A
)
_REPLACED = re.compile(
    r'(?<=[Rr]eplace )"[^"\n]+" with "[^"\n]+"|(?<=line )"[^"\n]+"|(?<=lines: )".+'
)
_BEFORE_A_NAME = re.compile(  # Chinese has no spaces, so a name starts after the last of these
    r".*(?:(?:[新创]建|[生合]成|复制|另存|[加建存])一?[个份]叫?|[新创]建|生成|文件叫|取名|删[掉除]"
    r"|[写存放合移加出并换贝制份名改][到进入为成叫])"
    r"|[先再请帮我就然后]*[把将从在和叫用按跟]|[\u4e00-\u9fff]+(?=[A-Za-z])"
)
_NUMBER = re.compile(r"(?<![A-Za-z0-9])[0-9]{1,20}(?:\.[0-9]{1,20})?")
_NOT_PART_OF_A_NUMBER = re.compile(r"(?<=\d),(?=\d{3}(?!\d))|^\d+[.)] ", re.M)
FILLERS = frozenset(
    re.findall(
        r"\w+",
        """a about add change delete insert put remove replace take save copy
        order move keep write list count find show tell after all also an
        and any are as at be been before but by can could did do does each every file
        files for from get give had has have he her here him his how if in into is it
        its just line lines many me much my name names new no not now of off on one only
        or our out please row rows she should so than that the their them then there
        these they this those to up us was we were what when where which who will with
        would you your 到了 我的 我们 这个 那个 什么 一下 一个 一行 文件 多少""",
    )
)
_WORD = re.compile(rf"[A-Za-z0-9]+(?:[._-][A-Za-z0-9]+)*|{HAN.pattern}")


@cache
def book(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / name).read_text("utf-8"))


@cache
def signs(*names: str) -> dict[str, re.Pattern[str]]:
    """From files that give each a pattern of whole English words, and one of Chinese."""
    pairs = (pair for name in names for pair in book(name).items())
    return {sign: re.compile(rf"\b(?:{en})\b|{zh}", re.I | re.A) for sign, (en, zh) in pairs}


def says(words: str, *names: str) -> bool:
    """Any of these, of `signs.toml` and `themes.toml`."""
    return any(signs("signs.toml", "themes.toml")[name].search(words) for name in names)


def base(path: str) -> str:
    return path.rpartition("/")[2]


def is_named(task: str, path: str) -> bool:
    return mentions(task, path) or mentions(task, base(path))


def mentions(task: str, name: str) -> bool:
    """Chinese has no spaces, so only ASCII neighbours make it part of another name."""
    return name in task and bool(re.search(alone(name), task, re.A))


def alone(name: str) -> str:
    return rf"(?<![\w.-])(?<!\w/){re.escape(name)}(?![\w-]|\.\w)"


def file_names(task: str, known: Iterable[str] = ()) -> tuple[list[str], str]:
    """Each time one is named, and the task with x.txt there. A `known` name may have any form."""
    found: dict[int, str] = {}
    task = task.replace("\0", " ")
    rest = _REPLACED.sub(lambda text: "\0" * len(text[0]), task)  # a name there is mere text

    def take(spans: Iterable[tuple[int, int]]) -> None:
        nonlocal rest
        for start, end in list(spans):
            found[start] = task[start:end]
            rest = rest[:start] + "\0" * (end - start) + rest[end:]

    for name in sorted(known, key=len, reverse=True):
        spans = [place.span() for place in re.finditer(alone(name), rest, re.A)]
        # After a Chinese word, it may be the end of another name.
        take([span for span in spans if not _is_stuck(rest[: span[0]])] or spans[:1])
    quoted = rf"(?<=[“「\"'])[^\0“”「」\"':,\n]{{1,40}}{_ENDING}(?=[”」\"'])"
    take(place.span() for place in re.finditer(quoted, rest))
    take((place.start() + _lead(place), place.end()) for place in FILE.finditer(rest))
    for start in sorted(found, reverse=True):
        task = task[:start] + "\0" + task[start + len(found[start]) :]
    names = [found[at].removeprefix("./") for at in sorted(found)]
    return names, re.sub("[“「\"']?\0[”」\"']?", " x.txt ", task)


def _is_stuck(before: str) -> bool:
    return bool(HAN.match(before[-1:])) and before[-1] not in "把将从在和叫用按掉除到进入为成份个"


def _lead(name: re.Match[str]) -> int:
    """How much of it is words."""
    is_set_off = name.string[: name.start()].endswith(" ")
    words = None if is_set_off else _BEFORE_A_NAME.match(name[0].partition(".")[0][:-1])
    return words.end() if words else 0


def shared(task: str, texts: Sequence[str], most: int = 2) -> list[str]:
    """The task's words and phrases that set some of the texts apart, as the texts spell them."""
    if len(texts) < 2:
        return []
    words, whole = list(_WORD.finditer(task[:600])), "\n".join(texts)
    phrases, end = [], 0
    for at, first in enumerate(words):
        spans = (task[first.start() : last.end()] for last in words[at : at + 6])
        spellings = (_spelling(span, whole) for span in spans if first.start() >= end)
        if phrase := max(spellings, key=len, default=""):
            end = first.start() + len(phrase)
            phrases.append(phrase)
    telling = [p for p in dict.fromkeys(phrases) if not all(has(text, p) for text in texts)]
    return most_telling(telling, most)


def are_listed(phrases: Sequence[str], task: str) -> bool:
    """The task joins each to the next with "and", "or" or a comma."""
    joint = r"[^,.]{0,12}(,| and | or |[、和或跟与])[^,.]{0,16}"
    return bool(re.search(joint.join(re.escape(phrase[:4]) for phrase in phrases), task, re.I))


def most_telling(phrases: Sequence[str], most: int) -> list[str]:
    """Names go before other words, and long phrases before short. They stay in their order."""
    best = sorted(phrases, key=lambda phrase: (phrase.islower(), -len(phrase)))[:most]
    return [phrase for phrase in phrases if phrase in best]


def _spelling(phrase: str, text: str) -> str:
    words = phrase.lower().split()
    if len(phrase) < 2 or words[0] in FILLERS or words[-1] in FILLERS - {"in", "out"}:
        return ""
    if words[0][:3] not in text.lower():  # spares a search
        return ""
    if has(text, phrase) and phrase in text:
        return phrase
    stem = re.sub(r"(?<=\w{3})s$|(?<=\w{4})(ed|ing)$", "", phrase)
    forms = f"(?:{re.escape(phrase)}|{re.escape(stem)})"
    spelled = forms.replace(r"\ ", "[ _-]?")  # "log in" is also "login"
    found = re.search(rf"(?<![a-z\d]){spelled}((?<=[a-z]{{4}})(e?d|ing))?(?![a-z\d])", text, re.I)
    return found[0] if found else ""


def terms(text: str) -> set[str]:
    """The starts of words, and pairs of Chinese characters: enough to tell what a line is about."""
    found = re.findall(r"[a-z0-9]{2,}", text.lower())
    words = {re.sub("ies$", "y", word).rstrip("s")[:5] for word in found} - FILLERS
    return words | set(re.findall(rf"(?=({HAN.pattern}{{2}}))", text))


def closest(task: str, texts: list[str]) -> int | None:
    """The place of the one text that has most of the task's words."""
    wanted = terms(task)
    scores = [len(wanted & terms(text)) for text in texts]
    top = max(scores, default=0)
    return scores.index(top) if top and scores.count(top) == 1 else None


def strangers(task: str, text: str) -> list[str]:
    """The names in a task that a text does not have."""
    names = re.findall(r"(?<=[a-z,] )[A-Z][\w-]+(?: [A-Z][\w-]+)*|^[A-Z]\w+ [A-Z]\w+", task) + [
        q[1:-1] for q in QUOTED.findall(task)
    ]
    return [name for name in names if name.lower() not in text.lower()]


def numbers(text: str) -> set[Decimal]:
    found = _NUMBER.findall(_NOT_PART_OF_A_NUMBER.sub("", text))
    return {Decimal(number[:24]) for number in found}
