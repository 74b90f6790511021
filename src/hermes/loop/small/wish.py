"""What the words of a task say about its kind, in English and Chinese."""

import re

from hermes.loop.small.wording import FILE, QUOTED

MOST_READ = 4000  # characters of a task

_BIDDING = r"(^|[.,;:!?]\s+|\b(and|then|so|just|please|(can|could|would) you|you to)\s+)"
# Only a plain order counts: a model that is pressed to change files will find one to change.
_ORDER = re.compile(
    _BIDDING + r"(create|rename|delete|remove|move|change|fix|replace|set|append|insert|put"
    r"|save|store|copy"
    r"|update|edit|convert|turn|switch|enable|disable|raise|lower|increase|decrease|reduce|bump"
    r"|correct|mark|tick|drop|erase|strip|swap|prepend|duplicate|back up|export|get rid of"
    r"|comment out|uncomment|make(?! sure| a list)|write(?! (me|a summary))"
    r"|add(?!( \S+){0,6} (up|together)\b)|(join|merge|combine)(?=.*\binto\b))\s"
    r"|(?<![不别没勿要用])(创建|新建|写[入到进]|保存|存[到为成进]|删[除掉]|去掉|复制|备份|移[动到]"
    r"|重命名|改[成为名到]|修改|更新|替换|换成|设[为成]|[追添]加|加[上一个入到]|插入"
    r"|调[到成为]|放[到进]|挪到|拷贝|合并|清空)(?!的|过|时间|日期)",
    re.I | re.M,
)
_READING = re.compile(
    _BIDDING + r"(list|show|find|give me|tell|count|print|name|work out|calculate|compute|add up"
    r"|compare|look|check|read|summari[sz]e|describe|explain)\s"
    r"|\A(?!.*[把将]).*(列出|找|查|看|读|统计|算|告诉|总结|求)",
    re.I | re.M,
)
_INQUIRY = re.compile(
    r"(please |(can|could|would) you (please )?)?(tell me|look up|check|find out|remind me)\b"
    r"|请?(问|告诉我)",
    re.I,
)
_QUESTION = re.compile(
    r"\b(what|which|whos?e?|when|where|why|how)\b|^(is|are|does|do|did) |多少|几|哪|什么|谁|怎么",
    re.I,
)
_CLAUSE_END = re.compile(r"(?<=[.?!;])\s+|(?<=[。？！；，])|,\s+(?=and\b|then\b)")
_THEN = re.compile(
    r"[,.;]? (?:and )?then,? |,? and (?=tell me)|[，。](?:然后|再|并且?(?=告诉我))", re.I
)
_INPUT = r"(?:\b(?:of|from|copy|move|rename|sort|read|convert|run) (?:the file )?|[把将从] ?)\W?"
_DICTATION = re.compile(
    r"\b(says|saying|containing|with the (text|content|words?|line))\b|内容[是为：]", re.I
)


class Wish:
    def __init__(self, task: str) -> None:
        task = task[:MOST_READ]
        self.files = tuple(dict.fromkeys(name.removeprefix("./") for name in FILE.findall(task)))
        # Those that must be there already.
        self.inputs = [f for f in self.files if re.search(_INPUT + re.escape(f), task, re.I)]
        own_words = _without_names(task)

        def says(english: str, chinese: str = "(?!)") -> bool:
            return bool(re.search(rf"\b(?:{english})\b|{chinese}", own_words, re.I))

        self.about_files = says(r"\w+\.[a-z]{2,4}|files?|folders?|director(y|ies)", "文件|目录")
        self.about_here = self.about_files or says(
            "my|our|here|current(ly)?|installed|running|free"
            r"|this (machine|computer|system|project|repo\w*|app|code|workspace)",
            "我的|这里|当前|本机|这台|项目",
        )
        self.needs_date = says(
            "today|tomorrow|yesterday|now|date|(this|next|last) (week|month|year)|what (time|day)",
            "[今明昨][天年]|现在|日期|[本上下][周月]",
        )

        clauses = _CLAUSE_END.split(own_words)
        questions = [clause for clause in clauses if _is_question(clause)]
        ordered = any(_ORDER.search(clause) for clause in clauses if clause not in questions)
        self.changes = self.about_files and ordered
        self.asks = bool(questions) and not ordered
        self.inquires = not ordered and bool(_READING.search(own_words))
        self.expects = (
            r"\d" if says("how (many|much)", "多少") else r"[^\W\d]" if says("who", "谁") else ""
        )
        self.reports = bool(questions) or says("tell me|report|how many", "告诉我")
        self.composes = not self.about_files and bool(
            re.match(r"\W*(please )?(write|draft|explain)\s|(请|帮我)*(写|解释)", task, re.I)
        )
        self.discusses = says(
            r"summar\w+|describe|explain|review|analy[sz]e|why|look at",
            "总结|概括|解释|分析|为什么",
        )
        self.runs = says("run|execute", "运行|执行")

        self.computes = says(
            "how (many|much)|count|total|sum|add up|average|mean|median|percent(age)?|times|plus"
            r"|minus|(multipl|divid|calculat|comput)\w+|most|least|m(ax|in)imum|convert|difference"
            r"|(al)?together|(?!(inter|requ|sugg|harv|cont|inv|for|hon)est)\w{3,}est",
            r"\d ?[%*+×÷^]|计算|统计|总|合计|一共|平均|最[大小多少高低]|多少[个行条次人]",
        )
        self.has_figures = says(
            r"two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|half|dozen"
            "|(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand",
            r"\d|[两二三四五六七八九十百千半]",
        )
        self.tells_time = says(r"\d\d?(:\d\d| ?[ap]m)|days (between|from|until|after|before)")
        self.counts_text = says(
            "(many|the|of) (words|characters|times)|(word|character) count",
            "[少几]个?(字|单词|次)|字数",
        )

        self.tallies = says(
            r"count\b.*\b(per|each|by)|most (common|frequent\w*|often|popular|votes)|tally|won",
            "出现.*最多|各有多少|次数",
        )
        renames = says("file ?names?|extensions?", "文件名|后缀|扩展名") and self.changes
        inside = not renames and says(
            "lines?|rows?|columns?|words?|keys?|contents?|set|replace|change(?! the (file)?name)",
            r"[行列]|内容|字段|\.[a-z]+ ?(文件)?[里中]",
        )
        # It is about files as wholes, and not about what they hold.
        self.handles = (renames and not self.files) or (
            not inside
            and says(
                r"bytes|(copy|backup) of"
                r"|(rename|move|copy|duplicate|back ?up|delete|remove|erase|zip|rid) "
                r"((a|all|the|my|of|every|both|file|\S+(?= (files?|folders?)\b)) )*"
                r"(\S*\.\w+|files?|folders?|director\w+|everything|it|them)",
                "命名|改名|移动|移到|挪|复制|拷贝|备份|删|压缩|字节",
            )
        )
        operations = {
            "move(source, target)": renames or says("move|rename", "重命名|改名|移动|移到|挪"),
            "copy(source, target)": says("copy|duplicate|back ?up", "复制|拷贝|备份"),
            "delete(name)": says("delete|remove|erase|rid", "删"),
        }
        self.operations = [call for call, asked in operations.items() if asked and self.handles]
        self.locates = not inside and says(
            r"wh(ich|at) (sub)?(folder|directory)|where is \S*\.\w+|exists?",
            "哪个(文件夹|目录)|存在",
        )
        self.sweeps = says("files|folders|everything|others?", "所有|全部|每个|其他")
        self.selects = says(
            r"files|file ?names|(which|what|every|each|\w+est|the one) (\S+ )?file|all|everything",
            "所有|全部|哪[个些]文件|[少几]个",
        )
        self.selects &= not says("except|but|other than|apart from|not|keep", "除了|不是|保留")
        self.goes_deep = says(r"sub-?\w+|anywhere|recursively|under", "子(文件夹|目录)")
        self.searches = says(r"(mention|contain|talk|refer)\w*|says?|word|lines", "提到|包含|含有")
        self.displaces = says(
            "rename|move|delete|remove|erase|rid|clea[nr]|tidy|organi[sz]e|archive|folders?"
            "|extensions?|(file)?names?",
            "命名|改名|移|挪|删|清|整理|归档|文件夹|目录|后缀",
        )

        self.creates = says(
            "create|make|write|save|store|put|add|append|copy|convert|join|merge|combine",
            "建|写|存|生成|添加|追加|合并",
        )
        self.dictates = bool(_DICTATION.search(own_words))
        self.shortens = self.dictates or says(
            "remove|delete|drop|erase|rid|take|keep|only|clear|empty|strip|trim|filter|cut|shorten"
            "|overwrite|rewrite|translate|convert|contents?|whole|entire|say",
            "删|去|清|保留|只|覆盖|翻译|内容",
        )
        placed = says("after|before|above|below|under|between|section|top|first|second")
        self.by_line = says(
            "lines?|sort|order|duplicates?|list|add|append|prepend|insert|remove|delete|drop",
            "[行加删]|插入|排|去[重掉]|重复",
        )
        # A change to a line or two, as opposed to a rule that is applied to all.
        self.touches_up = not (
            says(
                "all|every(where)?|each|lines|sort|order|duplicates?|(upper|lower) ?case|capitals"
                "|rename|replace|remove|delete|drop",
                "所有|全部|都|每|排|去[重掉]|删|替换|加|[大小]写",
            )
            or (says("add|append") and not placed)
            or len(QUOTED.findall(task)) > 1
        )


def parts(task: str) -> list[str]:
    """The task, or an order and what is to follow it, if each makes sense without the other."""
    first, *rest = _THEN.split(task, maxsplit=1) if len(task) < MOST_READ else [task]
    if not (rest and (before := Wish(first)).changes and before.files) or "\n" in task:
        return [task]
    after = Wish(rest[0])
    leans = r"\b(it|them|that|result|you|were|was|save|write|store|export)\b|它|结果|了|存|写"
    alone = (after.asks or (after.changes and after.files)) and not re.search(leans, rest[0])
    return [f"{first}.", *parts(rest[0])] if alone else [task]


def _without_names(task: str) -> str:
    """So that no word of a file's name or of quoted text is taken for the user's own."""
    task = QUOTED.sub(lambda quoted: "x.txt" if "." in quoted[0][-6:-2] else "x", task)
    task = re.sub(r"(?<=\s)[^\s,，]{1,200}(?=\.[a-z]{2,5}\b)", "x", task, flags=re.A)
    return re.sub(r"(?:(?<=says:)|(?<=内容[是为]：)).*", " x", task, flags=re.S)


def _is_question(clause: str) -> bool:
    if _INQUIRY.match(clause):
        return not _ORDER.search(clause)
    is_request = re.search(r"\b(can|could|would|will) you\b", clause, re.I)
    return bool(_QUESTION.search(clause)) and clause.endswith(("?", "？")) and not is_request
