"""Reading a text file of any size in bounded memory."""

import os
import re
from io import TextIOWrapper
from typing import BinaryIO

from hermes.encoding import BOM, encoding_of

NOT_TEXT = (".docx", ".xlsx", ".pptx", ".pdf", ".zip", ".png", ".jpg", ".jpeg")
CHUNK = 2**20
_NAMES = {"utf_8": "UTF-8", "gb18030": "GBK", "utf_16_le": "UTF-16", "utf_16_be": "UTF-16"}
_WORD = re.compile(r"[\w+/=.~-]{0,256}", re.A)


def open_text(path: os.PathLike[str]) -> "TextIOWrapper[BinaryIO] | None":
    """With LF for every kind of line ending, and past any BOM. None if the file is not text."""
    file = open(path, "rb", buffering=2**13)  # noqa: SIM115
    sample = start = file.read(min(os.fstat(file.fileno()).st_size + 1, CHUNK))
    while len(sample) == CHUNK and sample.isascii() and file.tell() < 64 * CHUNK:
        sample = file.read(CHUNK)  # plain ASCII says nothing about what follows
    if len(sample) == CHUNK:  # End on a whole character.
        sample = sample[: max(map(sample.rfind, b"\n ,")) + 1 or CHUNK]
    if is_binary(start):
        file.close()
        return None
    encoding = "utf_8" if sample.isascii() else encoding_of(sample)
    bom = BOM.encode(encoding, "ignore")
    file.seek(len(bom) if start.startswith(bom) else 0)
    return TextIOWrapper(file, encoding, "replace")


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8192] and not data.startswith((b"\xff\xfe", b"\xfe\xff"))


def encoding_name(encoding: str) -> str:
    return _NAMES.get(encoding, encoding)


def before_last_word(text: str) -> str:
    """For text that was cut at its end: half a secret would not be recognised, and masked."""
    return after_first_word(text[::-1])[::-1]


def after_first_word(text: str) -> str:
    rest = _WORD.sub("", text, count=1)
    return rest if len(rest) * 2 > len(text) else text
