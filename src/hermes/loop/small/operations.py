"""What an order does to files as wholes. In its words, x.txt stands for a file's name."""

import re

RENAME, MOVE = "rename(name, new_name)", "move(source, target)"
COPY, DELETE = "copy(source, target)", "delete(name)"
_NAMELESS = r"\A(?!.*x\.txt).*\b"
_WHOLE = (  # what follows a verb, if it is about files and not about what they hold
    r" (?:(?!(?:lines?|rows?|columns?|keys?|words?|from|in|into|to) )\S+ ){0,4}?"
    r"(x\.txt|\S*\.\w+|files?|folders?|director\w+|everything|originals?|csv)(?![\w'])"
)
_INSIDE = re.compile(
    r"\b(lines?|rows?|columns?|words?|keys?|entry) (\S+ ){0,3}(of|from|in|to|off) x\.txt"
    r"|\b(from|off|out of) (both )?x\.txt|x\.txt.* (from|off|out of) it\b|x\.txt (文件)?[里中]"
    r"|x\.txt ?('s|第|的(?!文件名|名字|后缀|扩展名))"
    r"|\b(delete|remove) the(?! (backup|cop))( \S+){1,2} (of|in) x\.txt"
    r"|(^|\. )in x\.txt|\b(named|listed) in x\.txt|x\.txt (names|lists) ",
    re.I,
)
_SAID = {
    RENAME: r"\A(?!.*\b(write|list|save)\b).*\b(file ?names?\b.*\b(should|with|to|for|\w+ ?case)\b"
    r"|(in|to|of) (the|its|their|each) (file ?names?|names? of)|(front|start|end) of their names)"
    r"|\b(change|give|switch|turn|fix)\b.*(\bextensions?\b| to \.[a-z]+\b)"
    r"|\brenam\w+(?!.*\bin x\.txt)|\bname of x\.txt|\bcall it x\.txt"
    r"|x\.txt.* (should be( called| named)?|name:?|away as|change it to) x\.txt"
    r"|命名(?<!，命名)|改名|文件名.*[改换加]|后缀|扩展名|x\.txt.*改[成叫] x\.txt",
    MOVE: r"\b(move|get) (the file )?x\.txt|\bbe moved\b|\barchive (x\.txt|it|them)"
    r"|\bmove\b(?!.*\b(lines?|rows?|top(?!.level)|bottom|end)\b.*x\.txt)"
    r"|\b(put|gather|stick|pop|go|belongs?)(?! (a|two) cop)(?: (?!lines?|names?|list)\S+){0,8}?"
    r" (in(to|side)?|(?<=go )to) (\S+ ){0,3}(folder|directory|\S+/)(?!.*\bx\.txt)"
    r"|(移[动到进]|挪|(?<![份制贝])放[到进])(?! x)",
    COPY: rf"\b(copy|duplicate|back ?up){_WHOLE}|\b(a|own|two) (cop(y|ies)|backup)\b"
    rf"|\bbackups? of|\bcopy (it|that)\b|\bback (\S+ )?up\b|\boverwrite .*\bwith .*(x\.txt|x/)"
    rf"|{_NAMELESS}(?<!n't )(?<!not )copy\b|\A(?!.*x\.txt.*x\.txt).*\bcopy .* (to|as) x\.txt"
    r"|复制|拷贝|备份",
    DELETE: rf"\b(delete|remove|erase|rid of|clear out|bin)({_WHOLE}(?! (lines?|rows?))"
    r"| (it|them|the others?|the rest)\b| [^(]*\( ?x\.txt)|删"
    rf"|{_NAMELESS}(delete|remove|erase|rid of|clear|bin|trash|toss|throw)\b",
}
OPERATIONS = {call: re.compile(pattern, re.I) for call, pattern in _SAID.items()}


def is_inside(words: str) -> bool:
    """It is about what a file holds."""
    return bool(_INSIDE.search(words))


def operations(words: str) -> list[str]:
    found = [call for call, pattern in OPERATIONS.items() if pattern.search(words)]
    if COPY in found and not re.search(r"\brenam|改名", words, re.I):  # it only names the copy
        found = [call for call in found if call != RENAME]
    return [] if is_inside(words) else found
