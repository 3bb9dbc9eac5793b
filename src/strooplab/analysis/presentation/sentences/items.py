"""What a part's table of items manipulates, in sentences for the methods."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from strooplab.analysis.core.columns import level_order
from strooplab.analysis.core.labels import cell_in_words, level_label
from strooplab.store.settings.item_row import ItemRow
from strooplab.text.messages import Listed, Message, listed, message

MOST_CELLS = 12  # combinations of factors that get a sentence each
MOST_TEXTS = 16  # in one list
_Lines = Iterator[Message]


def described(rows: Sequence[ItemRow], rotate: str) -> _Lines:
    """`rotate` is the column whose sets of rows take turns over participants, if there is one."""
    factors = [name for name in dict.fromkeys(n for r in rows for n in r.factors) if name != rotate]
    names = sorted({row.factors.get(rotate, "") for row in rows} - {""}) or [""]
    sets = {n: [row for row in rows if row.factors.get(rotate, "") in ("", n)] for n in names}
    yield from _texts(rows, factors)
    for name in factors:
        if _by_level(rows, name).keys() == {"inducer", "diagnostic"}:
            yield message("procedure.items.roles")
    shares = {name: tuple(_shares(own, factors)) for name, own in sets.items()}
    if len(set(shares.values())) == 1:
        yield from shares[names[0]]
    for name, own in sets.items() if len(sets) <= MOST_CELLS else ():
        said = shares[name] if len(set(shares.values())) > 1 else ()
        for each in (*said, *_inks(own, rows, factors)):
            yield message("procedure.items.in_set", sentence=each, name=name)


def _by_level(rows: Iterable[ItemRow], factor: str) -> dict[str, list[ItemRow]]:
    return _grouped(rows, lambda row: row.factors.get(factor, ""))


def _grouped(rows: Iterable[ItemRow], level: Callable[[ItemRow], str]) -> dict[str, list[ItemRow]]:
    found = defaultdict(list)
    for row in rows:
        found[level(row)].append(row)
    return {name: found[name] for name in sorted(found, key=level_order) if name}


def _words(rows: Iterable[ItemRow]) -> Listed:
    return listed(dict.fromkeys(row.text for row in rows), MOST_TEXTS)


def _texts(rows: Sequence[ItemRow], factors: Sequence[str]) -> _Lines:
    """All texts, or those of each level where a factor's levels have texts of their own."""
    count = len({row.text for row in rows})
    splits = {name: _by_level(rows, name) for name in factors}
    # A colour's name is congruent or incongruent by its ink, and needs no list of its own.
    splits["condition"] = _grouped(rows, lambda row: "" if row.word else row.condition)
    told: set[object] = set()
    for name, levels in splits.items():
        sizes = [len({row.text for row in own}) for own in levels.values()]
        is_apart = sum(sizes) == len({row.text for own in levels.values() for row in own})
        if is_apart and len(sizes) <= MOST_CELLS and count not in sizes:
            for level, own in levels.items():
                texts, cell = _words(own), cell_in_words({name: level})
                told.update(texts.items)
                yield message(
                    "procedure.items.of_level", n=len(texts.items), cell=cell, texts=texts
                )
    if rest := [row for row in rows if row.text not in told]:
        key = "procedure.items.others" if told else "procedure.items.texts"
        yield message(key, n=count - len(told), texts=_words(rest))


def _mix(rows: Sequence[ItemRow]) -> Listed:
    total = sum(row.count for row in rows)
    return shares_of({c: sum(r.count for r in own) / total for c, own in _by_condition(rows)})


def _by_condition(rows: Iterable[ItemRow]) -> Iterable[tuple[str, list[ItemRow]]]:
    return _grouped(rows, lambda row: row.condition).items()


def shares_of(shares: dict[str, float]) -> Listed:
    """Each condition's share of some trials."""
    each = (
        message("paper.sample.share", share=s, condition=level_label(c)) for c, s in shares.items()
    )
    return listed(each, 12)


def _shares(rows: Sequence[ItemRow], factors: Sequence[str]) -> _Lines:
    cells = defaultdict(list)
    for row in rows:
        cells[tuple(row.factors.get(name, "") for name in factors)].append(row)
    if not 1 < len(cells) <= MOST_CELLS:
        if len(Counter(row.condition for row in rows)) > 1:
            yield message("procedure.items.shares", shares=_mix(rows))
        return
    total = sum(row.count for row in rows)
    for levels in sorted(cells, key=lambda own: list(map(level_order, own))):
        own, cell = cells[levels], {n: v for n, v in zip(factors, levels, strict=True) if v}
        key = "procedure.items.cell" if cell else "procedure.items.no_cell"
        share = sum(row.count for row in own) / total
        yield message(key, cell=cell_in_words(cell), share=share, shares=_mix(own))


def _inks(own: Sequence[ItemRow], rows: Sequence[ItemRow], factors: Sequence[str]) -> _Lines:
    """The inks of each level, where a set gives it only some of them."""
    every = {row.ink for row in rows}
    for name in factors:
        levels = _by_level(own, name)
        for level, items in levels.items() if len(levels) <= MOST_CELLS else ():
            if (inks := dict.fromkeys(row.ink for row in items if row.ink)).keys() < every - {""}:
                colours = listed(map(level_label, inks), 8)
                yield message(
                    "procedure.items.inks", cell=cell_in_words({name: level}), inks=colours
                )
