"""Picking names, words and numbers out of English and Chinese text."""

import re
from decimal import Decimal

HAN = re.compile(r"[\u4e00-\u9fff]")
FILE = re.compile(
    r"(?<![\w./:~-])(?![A-Z]\w+\.js\b)[\w./-]{0,200}\w\.(?:txt|md|jsonl?|[ct]sv|ya?ml|toml|ini|conf"
    r"|cfg|xml|html|css|js|ts|py|sh|sql|log|pdf|docx|xlsx)(?:\.(?:bak|backup|old|orig))?"
    r"(?![A-Za-z0-9_(]|\.\w)"
)
QUOTED = re.compile(
    r"“[^”\n]{1,200}”|「[^」\n]{1,200}」|\"[^\"\n]{1,200}\"|\B'[^'\n]{1,200}'\B", re.A
)
_BEFORE_A_NAME = re.compile(r"创建|新建|文件|名为|写入|[叫把将到为成个的在和]")
_NUMBER = re.compile(r"(?<![A-Za-z0-9])[0-9]{1,20}(?:\.[0-9]{1,20})?")
_NOT_PART_OF_A_NUMBER = re.compile(r"(?<=\d),(?=\d{3}(?!\d))|^\d+[.)] ", re.M)
_FILLERS = {"the", "and", "for", "in", "to", "of", "is", "it", "on", "at", "my", "we", "be", "you"}


def mentions(task: str, name: str) -> bool:
    """Chinese has no spaces, so only ASCII neighbours make it part of another name."""
    pattern = rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)"
    return name in task and bool(re.search(pattern, task, re.A))


def readings(name: str) -> list[str]:
    """Chinese words may be stuck to the front of a file's name."""
    rests = (name[word.end() :] for word in _BEFORE_A_NAME.finditer(name))
    return [name, *(rest for rest in rests if rest[0] != ".")]


def marked(task: str) -> list[str]:
    """What is in quotes or in capitals."""
    quoted = (text[1:-1] for text in QUOTED.findall(task))
    return list(dict.fromkeys([*quoted, *re.findall(r"\b[A-Z]{3,20}\b(?!\.\w)", task, re.A)]))


def terms(text: str) -> set[str]:
    """The starts of words, and pairs of Chinese characters: enough to tell what a line is about."""
    words = {word.rstrip("s")[:5] for word in re.findall(r"[a-z0-9]{2,}", text.lower())} - _FILLERS
    return words | set(re.findall(rf"(?=({HAN.pattern}{{2}}))", text))


def closest(task: str, texts: list[str]) -> int | None:
    """The place of the one text that has most of the task's words."""
    wanted = terms(task)
    scores = [len(wanted & terms(text)) for text in texts]
    top = max(scores, default=0)
    return scores.index(top) if top and scores.count(top) == 1 else None


def numbers(text: str) -> set[Decimal]:
    found = _NUMBER.findall(_NOT_PART_OF_A_NUMBER.sub("", text))
    return {Decimal(number[:24]) for number in found}
