"""A Chinese task, word for word in English. Some small models know almost no Chinese."""

import re
from collections.abc import Iterable

from hermes.loop.small.wording import QUOTED

_ENTRIES = """
请 麻烦 帮我 帮忙 给我 一下 的 了 吗 呢 吧 把 将 个 份 条 已经 一个 =; 文件=file
文件夹 目录=folder; 当前 这里=here; 文件名=file name; 扩展名 后缀=extension; 内容=content; 行=line
一行=one line; 每行 每一行=each line; 空行=empty lines; 第一行=first line; 列 字段=column
表头=header; 标题=title; 单词 词=word; 字 字符=character; 数 数字=number; 名字 姓名 名称=name
值=value; 创建 新建 建=create; 复制 拷贝 备份=copy; 移动 移 挪 放=move
重命名 改名 命名 更名=rename; 删除 删掉 删 去掉 移除 清除=delete; 保留=keep
保存 存 写入 写上 写下 写进 写 导出 输出=save; 读取 读=read; 运行 执行=run
改成 改为 换成 替换为 替换成 设为 设置为 设成 调成 调到 改到=change to; 修改 改 更新=change
替换=replace; 添加 追加 增加 加上 加入 补上 加=add; 插入=insert; 合并 拼接=join
转换 转成 转为=convert to; 排序 排列=sort; 从小到大 从低到高 升序=ascending
从大到小 从高到低 降序=descending; 去重=remove duplicates; 重复=duplicate; 不同=different
筛选 挑出 提取 取出=select; 找出 查找 找 查 看 看看=find; 列出=list; 告诉我=tell me
统计 数一数 数一下=count; 计算 算=compute; 总和 总计 合计 总共 一共 总 共 加起来 求和=total
平均 平均值 平均数=average; 中位数=median; 最大 最高 最多 最贵 最长 最重=largest
最小 最低 最少 最便宜 最短 最轻=smallest; 最早=earliest; 最新 最晚=latest; 最后 末尾 结尾=end
最后一行=last line; 开头 最前面=start; 第一=first; 第二=second; 大于 超过 高于 多于=more than
小于 低于 少于 不到 不足=less than; 不低于 至少 以上=at least; 不超过 至多 以下=at most
等于=equals; 比=compared with; 差 相差=difference; 乘 乘以=times; 除以=divided by; 减 减去=minus
平方=squared; 百分之=percent; 一半=half; 倍=times; 多少=how much; 多少钱=how much money
多少个 多少条 几个 几条 几 多少人 多少次=how many; 多少行 几行=how many lines
哪个 哪 哪些 哪一个=which; 谁=who; 什么=what; 哪里 哪儿=where; 什么时候 几点=when; 怎么=how
是否=whether; 是 为=is; 有=has; 没有 不=not; 包含 含有 含 带 提到=contains; 所有 全部 都=all
每 每个 各=each; 只=only; 其他 其余=other; 和 与 并 并且=and; 或 或者=or; 然后 再=then
在 里 中 里面 下=in; 到 进=to; 从=from; 按=by; 新=new; 叫 名为=named; 我=I; 我们=we
大写=upper case; 小写=lower case; 翻译=translate; 英语 英文=English; 中文=Chinese; 意思=meaning
买=buy; 卖=sell; 花 花费=spend; 付=pay; 剩 剩下 还剩=left; 找回 找零=get change
分给 平分=share among; 价格 单价=price; 金额=amount; 数量=quantity; 元 块=yuan; 折扣 打折=discount
人=people; 年=year; 月=month; 天=day; 周 星期=week; 小时=hour; 分钟=minute; 秒=second
公里 千米=km; 公斤 千克=kg; 克=gram; 米=metre; 面积=area; 周长=perimeter; 速度=speed; 长=length
宽=width; 平摊 均摊 分摊=split evenly; 每人=each person; 原价=full price; 现在=now; 今天=today
明天=tomorrow; 需要 要=need; 只要 就行=only; 次数=count; 顺序=order; 原来=original
先=first; 另存为 存成=save as; 数据库=database; 数据=data; 时间=time; 地点=place; 日期=date
电话=phone; 关掉 关闭=turn off; 打开 开启=turn on; 勾上 打勾=tick; 注释掉=comment out; 页=page
赚=profit; 后面 之后=after; 前面 之前=before; 别的 其它=other; 不要动 别动 不用动 不变=unchanged
不要=no; 记录=row; 一行一个 每行一个=one per line; 麻烦你 来着 就 去 来=; 还没 没 未=not
原文件=the original; 分数=score; 斤=jin; 最先=earliest; 复制一份=copy; 一行一样=one per line
"""
_ENGLISH = {
    word: english.strip()
    for words, _, english in (entry.partition("=") for entry in re.split("[;\n]", _ENTRIES))
    for word in words.split()
}
_DICTATED = re.compile(
    r"(?:(?:写|内容|句|话|行|字)[^，。：]{0,3}：|(?<=、))([^，。、“”？]{1,40})(?=[，。、]|$)"
)
_PUNCTUATION = str.maketrans("，。？！：；、（）", ",.?!:;,()")


def gloss(task: str, names: Iterable[str]) -> str:
    """`names` are of files, columns and values. Like quoted text, they stay as they are."""
    kept = {name for name in (*names, *_DICTATED.findall(task)) if name and name in task}
    known = sorted([*kept, *(word for word in _ENGLISH if word in task)], key=len, reverse=True)

    def translated(found: re.Match[str]) -> str:
        if found["quoted"] or found[0] in kept:
            return f" '{found[0][1:-1] if found['quoted'] else found[0]}' "
        return f" {_ENGLISH.get(found[0], found[0].translate(_PUNCTUATION))} "

    pattern = "|".join(
        [f"(?P<quoted>{QUOTED.pattern})", *map(re.escape, known), "[，。？！：；、（）]"]
    )
    return re.sub(
        r" (?=[,.?!:;)]( |$))", "", " ".join(re.sub(pattern, translated, task, flags=re.A).split())
    )
