"""Each table as a reader sees it: which columns, how named and how rounded.

`finer` is a number of further decimals, which the terminal shows for checking against other tools.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from operator import itemgetter

import pandas as pd

from strooplab.analysis.core import trimming
from strooplab.analysis.core.columns import PERSON
from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.labels import (
    factor_label,
    level_label,
    stored_label,
)
from strooplab.analysis.core.stats import NO_SPREAD, Record
from strooplab.analysis.core.trimming import STATUSES
from strooplab.analysis.measures import comparison, sequence_effects, session_quality
from strooplab.analysis.measures.order_effects import TERMS
from strooplab.analysis.presentation.model import ColumnView, TableView, table
from strooplab.analysis.presentation.sentences import (
    anova_findings,
    equivalence,
    true_effects,
    variant_pairs,
)
from strooplab.analysis.presentation.sentences.phrases import (
    measure_name,
    named,
    remarked,
    scale_name,
    span,
    two_df,
)
from strooplab.analysis.results.factorial import Factorial, contrast_name
from strooplab.analysis.results.summary import Summary
from strooplab.store.record import FAILED
from strooplab.text import numbers as f
from strooplab.text.catalogue import text_of
from strooplab.text.messages import Message, Text, joined, listed, message
from strooplab.text.numbers import Numeral

_Cell = Callable[[Record], Text]


def _column(head: str, cell: _Cell) -> ColumnView:
    return ColumnView(message(f"report.head.{head}"), cell)


def _names(head: str, cell: _Cell | None = None) -> ColumnView:
    """Words, which by default are those of the column that the head is named after."""
    return replace(_column(head, cell or itemgetter(head)), numeric=False)


def _figure(head: str, style: Callable[[float], Text] = f.number, key: str = "") -> ColumnView:
    return _column(head, lambda row: style(row[key or head]))


def _fixed(head: str, digits: int, key: str = "") -> ColumnView:
    return _figure(head, partial(f.number, digits=digits), key)


def _interval(
    head: str = "ci", ends: str = "ci_{}_ms", digits: int = 1, factor: int = 1
) -> ColumnView:
    low, high = ends.format("low"), ends.format("high")
    return _column(head, lambda row: f.interval(factor * row[low], factor * row[high], digits))


def _on_page(*columns: ColumnView) -> list[ColumnView]:
    return [replace(column, in_terminal=False) for column in columns]


def _count(part: float, whole: float) -> Message:
    return message("report.cell.count", n=part, of=whole)


def _effect(summary: Summary) -> ColumnView:
    sequence = {contrast.name: contrast.label for contrast in sequence_effects.SEQUENCE}

    def name(row: Record) -> Text:
        own = sequence.get(row["effect"]) or summary.label(row["variant"], row["effect"])
        return remarked(own, message("report.cell.confounded")) if row.get("confounded") else own

    return _names("effect", name)


def _test(finer: int = 0) -> list[ColumnView]:
    size = [_fixed("ms", 1 + finer), _interval(), _fixed("t", 2)]
    return [*size, *_on_page(_DF), _P, _fixed("dz", 2 + finer), _BAYES]


_PEOPLE, _TRIALS = _figure("n", key="participants"), _figure("trials")
_CONDITION = _names("condition", lambda row: level_label(row["condition"]))
_DF, _P, _BAYES = _figure("df", f.degrees), _figure("p", f.p_value), _figure("bf10", f.bayes)
_HOLM, _ACCURACY = _figure("p_holm", f.p_value), _figure("accuracy", f.percent)
_TWO_DF = _column("df", two_df)
_CORRECTED_P = _figure("p", f.p_value, "p_gg")


def titled(summary: Summary, view: TableView) -> TableView:
    """A table by variant, with their titles in place of their names."""
    groups = [(summary.title(str(name)), rows) for name, rows in view.groups]
    cut = {summary.title(str(name)): n for name, n in view.left_out_of.items()}
    return replace(view, groups=groups, left_out_of=cut)


def effects(
    summary: Summary, rows: pd.DataFrame, file: str = "effects", finer: int = 0
) -> TableView:
    """Of a table of effects, with those of the last two columns that it has."""
    last = {
        "proportion": _on_page(_figure("of_baseline", f.percent, "proportion"))[0],
        "error_cost": _figure("error_cost", f.percent),
    }
    columns = [_effect(summary), *_on_page(_PEOPLE), *_test(finer)]
    rows = _adding_up(rows, 1 + finer)
    return table(rows, [*columns, *(last[name] for name in last if name in rows)], file)


def _adding_up(effects: pd.DataFrame, digits: int) -> pd.DataFrame:
    """Facilitation as what the other two effects leave, so that all three fit the means shown."""
    ms = dict(
        zip(zip(effects["variant"], effects["effect"], strict=True), effects["ms"], strict=True)
    )
    for variant in effects["variant"].unique():
        part, whole, rest = (ms.get((variant, effect.name), math.nan) for effect in EFFECTS)
        if abs(whole - part - rest) < NO_SPREAD:
            ms[variant, "facilitation"] = f.half_up(whole, digits) - f.half_up(part, digits)
    return effects.assign(ms=list(ms.values()))


def _subtracting(means: pd.Series, others: pd.Series, digits: int) -> list[float]:
    return [f.rounded_beside(*pair, digits) for pair in zip(means, others, strict=True)]


def conditions(
    rows: pd.DataFrame, file: str = "conditions", finer: int = 0, *, exact: bool = False
) -> TableView:
    """`exact` means are rounded each for itself, as a paper's text has them."""
    means = rows["mean_rt_ms"]
    conflict = means.where(rows["condition"] == "incongruent")
    conflict = conflict.groupby(rows["variant"], observed=True).transform("max")
    if not exact:
        rows = rows.assign(mean_rt_ms=_subtracting(means, conflict, 1 + finer))
    speed = [
        *_on_page(_figure("rt_trials")),
        _fixed("mean_rt_ms", 1 + finer),
        *_on_page(_interval()),
    ]
    return table(rows, [_CONDITION, _TRIALS, _ACCURACY, *speed], file)


def rates(rows: pd.DataFrame) -> TableView:
    columns = [
        _names("rate", lambda row: message(f"terms.rate.{row['rate']}")),
        _column("count", lambda row: _count(row["events"], row["trials"])),
        _figure("share", f.percent, "proportion"),
        *_on_page(_interval("ci_percent", "ci_{}", factor=100)),
    ]
    return table(rows, columns, "rates")


def errors(rows: pd.DataFrame) -> TableView:
    def name(row: Record) -> Text:
        """Another tool's file, or a further game, may have names of its own."""
        key = f"terms.error.{row['error']}"
        return message(key) if text_of("en", key) else row["error"]

    share = _figure("share_of_errors", f.percent, "share")
    return table(rows, [_names("error", name), _TRIALS, share], "errors")


def anova(result: Factorial, measure: str, finer: int = 0) -> TableView:
    name = _names(f"anova_{measure}", lambda row: anova_findings.label(result, row["effect"]))
    sizes = [_figure(own, partial(f.coefficient, digits=3 + finer)) for own in ("ges", "pes")]
    if result.uses_welch:
        pooled = [_fixed("F_pooled", 2 + finer), _figure("p_pooled", f.p_value)]
        rows, tests = result.leading_anova, [_P, *sizes, *pooled]
    else:
        epsilon = _figure("epsilon", lambda own: f.MISSING if own == 1 else f.coefficient(own))
        rows, tests = result.anova, [epsilon, _CORRECTED_P, *sizes]
    columns = [name, _fixed("F", 2 + finer), _TWO_DF, *tests]
    return table(rows[rows["measure"] == measure], columns, "anova", by=None)


def follow_ups(result: Factorial, rows: pd.DataFrame, finer: int = 0) -> TableView:
    columns = [
        *(_names("difference", contrast_name), _fixed("ms", 1 + finer, "difference")),
        *(_interval(ends="ci_{}"), _fixed("t", 2 + finer), _DF, _HOLM),
        *(*_on_page(_fixed("d", 2)), _BAYES),
    ]
    labels = [anova_findings.label(result, effect) for effect in rows["effect"]]
    return table(
        rows.assign(effect=pd.Series(labels, rows.index)), columns, "follow_ups", by="effect"
    )


def cell_means(result: Factorial, finer: int = 0, *, exact: bool = False) -> TableView:
    def levels(factor: str) -> ColumnView:
        column = result.column_of(factor)
        return ColumnView(factor_label(factor), lambda row: level_label(row[column]), False)

    means = result.cell_means
    wrong = means.loc[means["measure"] == "error", "mean"].to_numpy()
    columns = [
        *map(levels, result.design.factors),
        *(_PEOPLE, *_on_page(_TRIALS), _fixed("mean_rt_ms", 1 + finer, "mean")),
        *_on_page(_interval(ends="ci_{}"), _fixed("sd", 1)),
        _figure("errors", f.percent, "_errors"),
    ]
    rows = means[means["measure"] == "rt_ms"].assign(_errors=wrong)
    if len(rows) and not exact:
        # The follow-ups begin with the differences in the first factor.
        others = [rows[result.column_of(name)] for name in result.design.factors[1:]]
        last = rows["mean"].groupby(others or rows["measure"]).transform("last")
        rows = rows.assign(mean=_subtracting(rows["mean"], last, 1 + finer))
    return table(rows, columns, "cell_means", by=None)


def _pair_name(row: Record) -> str:
    return f"{row['variant']} − {row['versus']}"


def _pair_size(scale: str) -> list[ColumnView]:
    factor = variant_pairs.FACTORS[scale]
    size = _figure(scale, lambda value: f.tenths(factor * value), f"difference_{scale}")
    return [size, _interval(ends=f"ci_{{}}_{scale}", factor=factor)]


def pairs_on(scale: str, pairs: pd.DataFrame) -> TableView:
    """The whole test on one scale, for the rows of `comparison.side_by_side`."""
    name = _names(
        f"pair_{scale}", lambda r: f"{_pair_name(r)} *" if r["scales_disagree"] else _pair_name(r)
    )
    columns = [name, *_on_page(_PEOPLE), *_pair_size(scale), *_on_page(_fixed("t", 2), _DF, _P)]
    own = {key: pairs[f"{key}_{scale}"] for key in ("t", "df", "p", "p_holm", "dz", "bf10")}
    columns += [_HOLM, *_on_page(_fixed("dz", 2)), _BAYES]
    return table(pairs.assign(**own), columns, "comparisons", by=None)


def pairs_on_both(pairs: pd.DataFrame) -> TableView:
    def clear_in(row: Record) -> Text:
        clear = [scale for scale in variant_pairs.FACTORS if abs(row[f"sign_{scale}"]) > 0]
        tested = any(pd.notna(row[sign]) for sign in comparison.SIGNS)
        kind = "both" if clear[1:] else clear[0] if clear else "neither" if tested else "untested"
        kind = f"{kind}_disagree" if row["scales_disagree"] else kind
        return message(f"report.clear_in.{kind}")

    columns = [_names("pair", _pair_name)]
    for scale in variant_pairs.FACTORS:
        columns += [*_pair_size(scale), _figure("p_holm", f.p_value, f"p_holm_{scale}")]
    # Pairs that differ come first, so that none is among the rows that the page leaves out.
    differ = pairs[comparison.SIGNS].abs().max(axis=1) > 0
    ordered = pd.concat([pairs[differ], pairs[~differ]])
    return table(ordered, [*columns, _names("clear_in", clear_in)], "comparisons", by=None)


def order_effects(summary: Summary) -> TableView:
    columns = [
        _names("scale", lambda row: scale_name(row["measure"])),
        _names("term", lambda row: TERMS[row["term"]]),
        *(_PEOPLE, _figure("orders"), _fixed("F", 2), _TWO_DF),
        *(_figure("epsilon", f.coefficient), _CORRECTED_P, _HOLM),
    ]
    by = "study" if len(summary.orders) > 1 else None
    return table(summary.order_effects, columns, "order_effects", by)


def participants(summary: Summary, people: pd.DataFrame, own_effects: pd.DataFrame) -> TableView:
    def who(row: Record) -> Text:
        name: str = row["participant"]
        return remarked(name, message("report.cell.simulated")) if row["simulated_x"] else name

    def flags(row: Record) -> Text:
        doubts = [trimming.reasons_in(row["flags"], summary.options)] if row["flags"] else []
        doubts += [message("report.cell.colour_check")] if row["colour_check"] == FAILED else []
        return joined(["⚠", joined(doubts, "; ")]) if doubts else ""

    columns = [_names("participant", who), _TRIALS, _ACCURACY, _figure("mean_rt_ms")]
    columns += [_figure("effect_ms", key="ms"), _interval(digits=0), _names("flags", flags)]
    rows = people.merge(summary.headline_rows(own_effects), on=PERSON, how="left")
    return table(rows, columns, "participants")


def reliability(summary: Summary, file: str = "reliability") -> TableView:
    columns = [
        *(_effect(summary), _figure("split_half", f.coefficient)),
        _column(
            "splits", lambda row: f.coefficients(row["split_half_low"], row["split_half_high"])
        ),
        _figure("retest_icc", f.coefficient),
        _column("ci", lambda row: f.coefficients(row["retest_ci_low"], row["retest_ci_high"])),
        _figure("error_cost_retest_icc", f.coefficient),
    ]
    rows = summary.reliability.dropna(subset=["split_half", "retest_icc"], how="all")
    return table(rows, columns, file)


def statuses(steps: pd.DataFrame) -> TableView:
    """A row per variant, and a column for each step that removed anything."""
    counts = steps.pivot(index="variant", columns="status", values="trials").fillna(0)
    counts = counts.reindex(steps["variant"].unique())
    met = [status for status in STATUSES if status in counts]
    columns = [replace(_figure(own), title=message(f"terms.status.{own}")) for own in met]
    frame = counts.assign(read=counts.sum(axis=1)).reset_index(names="variant")
    return table(frame, [_names("variant"), _figure("read"), *columns], "trial_status", by=None)


def trimming_rules(rows: pd.DataFrame) -> TableView:
    return table(rows, [_names("trim"), _figure("removed"), *_test()], "trimming_rules")


def speed_accuracy(rows: pd.DataFrame) -> TableView:
    measure = _names("measure", lambda row: measure_name(row["measure"]))
    return table(rows, [measure, *_test()], "speed_accuracy")


def ex_gaussian(fits: pd.DataFrame) -> TableView:
    groups = fits.groupby(["variant", "condition"], sort=False)
    means = groups.mean(numeric_only=True).assign(participants=groups.size()).reset_index()
    parameters = (_fixed(name, 1) for name in ("mu_ms", "sigma_ms", "tau_ms"))
    return table(means, [_CONDITION, _PEOPLE, *parameters], "ex_gaussian")


def repetitions(rows: pd.DataFrame) -> TableView:
    shares = (_figure(name, f.percent) for name in ("key_repeats", "by_chance", "stimulus_repeats"))
    return table(rows, [_CONDITION, *shares], "repetitions")


def sessions(rows: pd.DataFrame) -> TableView:
    def session(row: Record) -> str:
        """An ISO time to the minute, or any other name as it is."""
        name: str = row["session"]
        return f"{name[:10]} {name[11:16]}" if name[10:11] == "T" and name[:4].isdigit() else name

    def delay(row: Record) -> str:
        mean, most = f.tenths(row["onset_delay_mean_ms"]), f.tenths(row["onset_delay_max_ms"])
        return mean if mean == f.MISSING else Numeral(f"{mean} / {most}")

    def timed_by(row: Record) -> Text:
        how = ", ".join(filter(None, itemgetter("source", "input", "timestamp")(row)))
        return how and joined(map(stored_label, how.split(", ")), ", ")

    columns = [
        *(_names("participant"), _names("session", session)),
        _names("timed_by", timed_by),
        *(_TRIALS, _column("delay", delay)),
        *map(_figure, ("late_onsets", "early_onsets", "dropped_frames")),
        _names("remarks", _remarks),
    ]
    return table(rows, columns, "sessions", by=None)


def _remarks(row: Record) -> Text:
    problems = [session_quality.PROBLEMS[k] for k in session_quality.problems_in(row["problems"])]
    if row["colour_check"] == FAILED:
        problems.append(message("report.cell.colour_check"))
    course = [message("report.cell.resumed")] if row["resumed"] else []
    if pd.notna(row["finished"]):
        course.append(
            message("report.cell.finished" if row["finished"] else "report.cell.unfinished")
        )
    if not (problems or course or row["flags"]):
        return ""
    remarks = joined([*problems, joined(course, ", "), row["flags"]], "; ")
    return joined(["⚠", remarks]) if problems else remarks


def true_effect_tables(summary: Summary) -> list[TableView]:
    """The fitted effects, and the range of people's shrunken ones."""

    def name(row: Record) -> Text:
        own = named(row["variant"], summary.label(row["variant"], row["effect"]))
        whole = row.get("session", "all") == "all"
        return (
            own if whole else message("report.cell.in_session", effect=own, session=row["session"])
        )

    found = summary.true_effects
    columns = [_names("effect", name), _fixed("ms", 2), _fixed("se", 2, "se_ms")]
    columns += [_fixed("true_sd_ms", 2), _interval("its_ci", "true_sd_ci_{}_ms")]
    own = found.people.groupby(["variant", "effect"], sort=False)["shrunken_ms"].agg(["min", "max"])
    ends = _column("ms", lambda row: span(f.hundredths(row["min"]), f.hundredths(row["max"])))
    return [
        table(found.effects, [*columns, _fixed("trial_sd_ms", 2)], "true_effects", by=None),
        table(own.reset_index(), [_names("shrunken", name), ends], "shrunken_effects", by=None),
    ]


def true_correlations(summary: Summary) -> Iterator[TableView]:
    """A table for each scale."""
    for measure, rows in true_effects.main_pairs(summary).groupby("measure", sort=False):
        columns = [
            _names(f"correlation_{measure}", partial(true_effects.pair_name, summary)),
            *(_PEOPLE, _figure("raw_r", f.coefficient)),
            _column(
                "true_r", lambda r: f.MISSING if true_effects.is_open(r) else f.coefficient(r["r"])
            ),
            _column("ci", lambda row: f.coefficients(row["ci_low"], row["ci_high"])),
        ]
        yield table(rows, columns, "true_correlations", by=None)


def _tested(row: Record) -> Message:
    return named(row["variant"], row["name"])


def within_margin(tests: pd.DataFrame) -> TableView:
    def verdict(row: Record) -> Text:
        found = equivalence.verdict(row)
        return f.MISSING if found == "untested" else message(f"report.margin.{found}")

    columns = [_names("difference", _tested), _fixed("ms", 1), _interval("ci90", "ci90_{}")]
    columns += [_figure("p", f.p_value, "p_equivalence"), _column("margin", verdict)]
    return table(tests, columns, "evidence", by=None)


def ranks(tests: pd.DataFrame) -> list[TableView]:
    """Those of differences within people, and those of two groups."""
    medians = itemgetter("median_ms", "versus_median_ms")
    paired = [
        *(_names("difference", _tested), _fixed("median_ms", 1)),
        _column("above_zero", lambda row: _count(row["above_zero"], row["participants"])),
        *(_figure("p_sign", f.p_value), _figure("wilcoxon_v", f.degrees)),
        _figure("p", f.p_value, "p_wilcoxon"),
    ]
    groups = [
        _names("two_groups", _tested),
        _column("medians", lambda row: joined([listed(map(f.tenths, medians(row)))])),
        *(_figure("mann_whitney_u", f.degrees), _figure("p", f.p_value, "p_mann_whitney")),
    ]
    return [
        table(tests.dropna(subset=key), columns, "evidence", by=None)
        for key, columns in (("p_sign", paired), ("p_mann_whitney", groups))
    ]


def scales(frame: pd.DataFrame) -> TableView:
    columns = [
        _names("scale"),
        *([_figure("nth_session", key="session")] if (frame["session"] > 1).any() else []),
        _figure("scale_items", key="items"),
        _PEOPLE,
        _fixed("scale_mean", 2, "mean"),
        _fixed("scale_sd", 2, "sd"),
        _figure("alpha", f.coefficient),
    ]
    return table(frame, columns, "scales", by=None)


def scores(frame: pd.DataFrame) -> TableView:
    reliabilities = ("split_half", "split_half_by_time", "retest_icc")
    columns = [
        _PEOPLE,
        _fixed("score", 1, "mean"),
        _fixed("scale_sd", 1, "sd"),
        _interval(ends="ci_{}"),
        *(_figure(f"score_{n}", f.coefficient, n) for n in reliabilities if frame[n].notna().any()),
    ]
    return table(frame, columns, "scores")
