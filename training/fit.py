"""Learn the weights in `hermes/loop/small/learned/` from `wordings/`: python training/fit.py"""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hermes.loop.small import cues, parts
from hermes.loop.small.catalogue import catalogue
from hermes.loop.small.wish import Wish

LEARNED = Path(cues.__file__).parent / "learned"
LEAST_SEEN = 2  # so that no cue stands for one wording
THERE = re.compile(r"\[(.+?)\]")


class Table(NamedTuple):
    name: str
    labels: list[str]
    weights: int  # how many are kept
    rate: float
    hidden: float  # the share of a wording's cues that is left out each time: none is to decide


LABELS = Table("labels", list(catalogue()), weights=70_000, rate=0.45, hidden=0.4)
JOINTS = Table("joints", ["cut", "whole"], weights=5_000, rate=0.08, hidden=0.1)


def reader(marked):
    names = THERE.findall(marked)
    folders = [n.rstrip("/") for n in names if re.search(r"/$|^(?![A-Z]+$|.*file$)[^.]+$", n)]
    known = [name for name in names if name.rstrip("/") not in folders]
    return lambda text: Wish(text, known, folders)


def plain(marked):
    return THERE.sub(r"\1", marked).translate(str.maketrans("⟦⟧", "[]"))


def label_samples(wordings):
    return [
        (label, reader(step)(parts.unlinked(plain(step))).cues)
        for labels, marked in wordings
        for label, step in zip(labels.split(" || "), marked.split("||"), strict=True)
    ]


def joint_samples(wordings):
    for _, marked in wordings:
        steps, wish = re.split(r"\s*\|\|\s*", plain(marked)), reader(marked)
        task = ("" if re.search("[，。]", marked) else " ").join(steps)
        whole = wish(task)
        for at in parts.joints(task):
            is_cut = any(task[at:].lstrip().startswith(step) for step in steps[1:])
            sides = wish(task[:at]), wish(parts.unlinked(task[at:]))
            yield "cut" if is_cut else "whole", parts.joint_cues(whole, task, at, *sides)


def fit(table, samples, rounds=15):
    """Once to see which weights matter, and again with only those."""
    seen = Counter(cue for _, found in samples for cue in {"*", *found})
    rows = {cue: n for n, cue in enumerate(sorted(c for c in seen if seen[c] >= LEAST_SEEN))}
    traits = sorted({trait for label in table.labels for trait in cues.traits(label)})
    has = np.array([[t in cues.traits(label) for t in traits] for label in table.labels], "f")
    data = [
        (table.labels.index(label), np.array(sorted(rows[c] for c in {"*", *found} if c in rows)))
        for label, found in samples
    ]
    first = regress(table, data * rounds, has, np.ones((len(rows), len(traits)), bool))
    worth = abs(first) * np.array([seen[cue] for cue in rows])[:, None] ** 0.3
    kept = worth > np.sort(worth, axis=None)[-table.weights :][0]
    hundredths = np.rint(100 * regress(table, data * rounds, has, kept)).astype(int)
    lines = (
        f"{cue}\t{' '.join(f'{traits[n]} {row[n]}' for n in np.flatnonzero(row))}\n"
        for cue, row in zip(rows, hundredths, strict=True)
        if row.any()
    )
    (LEARNED / f"{table.name}.tsv").write_text("".join(lines), "utf-8", newline="\n")
    cues.weights.cache_clear()


def regress(table, data, has, kept):
    """Logistic regression, by AdaGrad."""
    weights, spent = np.zeros(kept.shape, "f"), np.full(len(kept), 0.5, "f")
    random = np.random.default_rng(0)
    for label, found in (data[n] for n in random.permutation(len(data))):
        found = found[random.random(len(found)) > table.hidden]
        scores = has @ weights[found].sum(0)
        error = np.exp(scores - scores.max())
        error /= error.sum()
        error[label] -= 1
        if error[label] < -0.01:  # else there is little to learn from it
            slope = error @ has
            spent[found] += slope @ slope / 4
            weights[found] -= (table.rate / np.sqrt(spent[found]))[:, None] * slope * kept[found]
    return weights * (1 - table.hidden)


def main():
    files = sorted((Path(__file__).parent / "wordings").glob("*.tsv"))
    wordings = [line.split("\t") for f in files for line in f.read_text("utf-8").splitlines()]
    halves = [wordings[::2], wordings[1::2]]
    samples = [label_samples(half) for half in halves]
    # A joint is judged by the labels of its sides, which must be no surer here than on a new task.
    joints = []
    for taught, half in zip(samples, reversed(halves), strict=True):
        fit(LABELS, taught, rounds=6)
        joints += joint_samples(half)
    fit(JOINTS, joints)
    fit(LABELS, samples[0] + samples[1])


if __name__ == "__main__":
    main()
