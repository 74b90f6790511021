"""Whether a task gives an order or asks a question, clause by clause."""

import re

_BIDDING = (
    r"(^\s*|[.,;:!?)-]\s+|\bin (x\.txt|the (original|copy|new \w+))\s+"
    r"|\b(and|then|so|just|please|kindly|first|now|also|(can|could|would) you|you (to|can))\s+)"
)
VERB = (
    r"(create|rename|delete|remove|move|change|fix|replace|set|append|insert|put|save|store|copy"
    r"|update|edit|convert|turn|switch|enable|disable|raise|lower|increase|decrease|reduce|bump"
    r"|correct|mark|(un)?tick|drop|erase|strip|swap|prepend|duplicate|back up|export|get rid of"
    r"|comment out|uncomment|double(?! check)|halve|dedup\w+|alphabeti[sz]e|fill|split|clear|trim"
    r"|capitali[sz]e|(upper|lower)case|reverse|resolve|(re)?number(?= the)|empty|join|merge"
    r"|combine|stick|jot|pop|tack|note down|overwrite|rewrite|gather|collect|bin|trash|toss|tidy"
    r"|reset|wipe|archive|restore|reorder|shift|push|bring"
    r"|keep (only|a copy)|(cross|check) off|sort(?!.*\b(tell|show))"
    r"|(start|file) (an?|x\.txt)|(call|log|record) (it|this|that|my|an?)|use it to"
    r"|cut|(take|cross|knock|get(?= x))( \S+){0,6} (off|out)|(pull|extract)(?=.* x\.txt)"
    r"|give (x\.txt|it an?|(?!me|us)\w+ \d+|(each|all|the)( \S+){1,3} an?)"
    r"|list(?=.* (in|to) x\.txt)(?<=and list)"
    r"|make(?! sure| a list)|write(?! (me|a summary))|add(?!( \S+){0,6} (up|together)\b))"
)
# Only a plain order counts: a model that is pressed to change files will find one to change.
_ORDER = re.compile(
    rf"{_BIDDING}{VERB}[\s.,:]"
    r"|\b(needs?|want|would like) (an?|two|their own|its own)"
    r"( \w+){0,2} (files?|folder|cop(y|ies)|backup|line)"
    r"|\b(needs?|want) a new x\.txt|\bfor the (end|bottom|top) of x\.txt"
    r"|\b(should|ought to|needs to|has to) (now )?(say|read|go)\b"
    r"|(?<![不别没勿要用])(创建|新建|建一?个|写[入到进上]|保存|存[到为成进]|删[除掉去了]|[去减关]掉"
    r"|去.{0,2}重|复制|备份|移[动到进除]|重命名|改[成为名到掉一回过正。]|纠正|补[上一到]|修改|更新"
    r"|替换|换成|设置?[为成]|[追添增]加|加[上一个入到]|记一[笔下]|插[入一]|调[到成为]|放[到进]|挪|拷贝"
    r"|合[并成]|清空|勾[上掉选]|打勾|排[个一下]*序|排一下|对调|注释掉|转换?[成为]|标记?[为成]"
    r"|拆[成分])(?!的|过|时间|日期)",
    re.I | re.M,
)
_HINT = re.compile(  # an order only where nothing is asked
    r"\b(should|ought to|needs to|has to) (now )?be(?! (in|on|at|some|there))|\bbelongs? (\w+ )?in",
    re.I,
)
_READING = re.compile(
    _BIDDING + r"(list|show|find|give me|tell|count|print|name|work out|calculate|compute|add up"
    r"|compare|look|check|read|summari[sz]e|describe|explain)\s"
    r"|\A(?!.*[把将]).*(列出|找|查|看|读|统计|算|告诉|总结|求)",
    re.I | re.M,
)
_RUNNING = re.compile(_BIDDING + r"(run|execute) (?!o[uv]|for|under|from|to)|运行|执行", re.I)
_INQUIRY = re.compile(
    r"(and |please |(can|could|would) you (please )?)?"
    r"(tell me|look up|check(?! off)|find out|remind me)\b|(请|再|顺便)?(问|告诉我)",
    re.I,
)
_QUESTION = re.compile(
    r"\b(what|which|whos?e?|when|where|why|how)\b|^(is|are|does|do|did) "
    r"|多少|几|哪|什么|谁|怎么|吗",
    re.I,
)
_REQUEST = re.compile(r"\b(can|could|would|will) you\b|[你帮请把].*吗", re.I)
_END = re.compile(r"(?<=[.?!;])\s+|(?<=[。？！；，])|,\s+(?=(?:and|then|so)\b)| (?=and tell me)")


class Clauses:
    def __init__(self, words: str) -> None:
        clauses = _END.split(words)
        statements = [clause for clause in clauses if not _is_question(clause)]
        self.has_question = len(statements) < len(clauses)
        is_open = any(c.endswith(("?", "？")) and not _REQUEST.search(c) for c in clauses)
        asks = self.has_question or is_open
        is_hinted = not asks and bool(_HINT.search(words))
        self.orders = is_hinted or any(_ORDER.search(f"{clause} ") for clause in statements)
        self.asks = asks and not self.orders
        self.inquires = not self.orders and bool(_READING.search(words))
        self.runs = bool(_RUNNING.search(words))


def _is_question(clause: str) -> bool:
    if _INQUIRY.match(clause):
        return not _ORDER.search(clause)
    if re.match(r"(should|shall|(how|why) (do|can|would|should)) (i|we) |how to ", clause, re.I):
        return True
    is_asked = clause.endswith(("?", "？")) and not _REQUEST.search(clause)
    is_bare = re.fullmatch(r"(what|who|which|how (many|much))\b[^,]*\w", clause, re.I)
    return bool(is_bare or (is_asked and _QUESTION.search(clause)))
