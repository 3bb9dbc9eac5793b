"""Short phrases that many sentences and table cells are made of."""

from collections.abc import Iterable

from strooplab.analysis.core.stats import Record
from strooplab.text import numbers as f
from strooplab.text.messages import Message, Text, joined, message
from strooplab.text.numbers import Numeral


def named(name: object, text: object) -> Message:
    return message("terms.named", name=name, text=text)


def remarked(text: object, remark: object) -> Message:
    return message("terms.remarked", text=text, remark=remark)


def in_variant(what: object, variant: object) -> Message:
    return message("terms.in_variant", what=what, variant=variant)


def span(low: object, high: object) -> Message:
    return message("terms.span", low=low, high=high)


def range_of(counts: Iterable[int]) -> object:
    """The number that all share, or else the least and the most."""
    least, *others = sorted(set(counts))
    return span(least, others[-1]) if others else least


def clauses(items: Iterable[object]) -> Message:
    """Two or more clauses of one sentence: "a, and b"."""
    first, *rest = items
    return message("terms.clauses", first=first, rest=clauses(rest)) if rest else joined([first])


def statistics(*parts: object) -> Message:
    """The figures of one test. A part that is empty is left out."""
    return joined(parts, ", ")


def measure_name(measure: str) -> Message:
    return message(f"terms.measure.{measure}")


def scale_name(measure: object) -> Message:
    return message(f"terms.scale.{measure}")


def interval_of(low: float, high: float) -> Message:
    return message("terms.interval", ends=f.interval(low, high))


def t_test(row: Record) -> Message:
    return message("terms.t_test", df=f.degrees(row["df"]), t=f.hundredths(row["t"]))


def two_df(row: Record) -> Numeral:
    """Corrected ones have two decimals."""
    each = (f.ungrouped(df, 0 if float(df).is_integer() else 2) for df in (row["df1"], row["df2"]))
    return Numeral(", ".join(each))


def f_test(row: Record) -> Message:
    return message("terms.f_test", df=two_df(row), F=f.hundredths(row["F"]))


def holm_p(p: float) -> Message:
    return message("terms.holm_p", p=f.p_is(p))


def bayes_factor(row: Record) -> Text:
    """Empty if the test has none."""
    text = f.bayes(row["bf10"])
    if text == f.MISSING:
        return ""
    return Numeral(f"BF10 {text}" if text[0] in "<>" else f"BF10 = {text}")
