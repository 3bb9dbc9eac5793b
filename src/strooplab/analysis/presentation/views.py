"""The report's tables as a reader sees them: which columns, how named and how rounded."""

from collections.abc import Mapping

import pandas as pd

from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.labels import CONFOUNDED
from strooplab.analysis.core.trimming import STATUSES
from strooplab.analysis.measures import comparison, games, order_effects, speed_accuracy
from strooplab.analysis.measures.sequence_effects import SEQUENCE
from strooplab.analysis.presentation.page import ColumnView, Record, TableView, figure, table, words
from strooplab.analysis.results import conclusions
from strooplab.analysis.results.summary import Summary
from strooplab.text import numbers as f
from strooplab.text.english import listed

_SEQUENCE_EFFECT = words("Effect", "effect", {c.name: c.label for c in SEQUENCE})
_USUAL_CONDITIONS = {
    "congruent": "the feature to ignore agrees with the one that counts",
    "neutral": "the feature to ignore is absent",
    "incongruent": "the feature to ignore conflicts with the one that counts",
}
_SEQUENCE_NAMES = {contrast.name: contrast.label for contrast in SEQUENCE}
_PEOPLE = figure("N", "participants")


def _interval(low: str = "ci_low_ms", high: str = "ci_high_ms", digits: int = 1) -> ColumnView:
    return ColumnView("95% CI", lambda row: f.interval(row[low], row[high], digits))


_T = [figure("t", "t", f.hundredths), figure("df", "df", f.degrees), figure("p", "p", f.p_value)]
_DZ = figure("dz", "dz", f.hundredths)
_TEST = [figure("ms", "ms", f.tenths), _interval(), *_T, _DZ, figure("BF₁₀", "bf10", f.bayes)]
_ERROR_COST = figure("Error cost", "error_cost", f.percent)
_SHARE = figure("Of baseline", "proportion", f.percent)
_SPLIT_HALF = figure("Split-half", "split_half", f.coefficient)
_RETEST = figure("Retest ICC(2,1)", "retest_icc", f.coefficient)
_CELLS = [
    words("Condition", "condition"),
    figure("Trials", "trials"),
    figure("Accuracy", "accuracy", f.percent),
    figure("RTs used", "rt_trials"),
    figure("Mean RT, ms", "mean_rt_ms", f.tenths),
    _interval(),
]


def views(summary: Summary, tables: Mapping[str, pd.DataFrame]) -> dict[str, TableView]:
    effects = tables["effects"]

    def named(row: Record) -> str:
        name = _SEQUENCE_NAMES.get(row["effect"]) or summary.label(row["variant"], row["effect"])
        return name + CONFOUNDED * bool(row.get("confounded"))

    effect = ColumnView("Effect", named, numeric=False)
    main = effects["effect"].isin([c.name for c in (*EFFECTS, *games.KINDS)])
    own = summary.headline_rows(tables["participant_effects"])
    people = tables["participants"].merge(own, on=["variant", "participant"], how="left")
    fits = tables["ex_gaussian"].groupby(["variant", "condition"], sort=False)
    sessions = tables["sessions"]
    remarkable = (sessions["problems"] != "") | sessions["resumed"].astype(bool)
    remarkable |= sessions["finished"].eq(False).fillna(False)
    measures = {k.removesuffix("_ms"): label for k, label in speed_accuracy.MEASURES.items()}
    return {
        "effects": table(effects[main], [effect, _PEOPLE, *_TEST, _SHARE, _ERROR_COST]),
        "conditions": table(tables["conditions"], _CELLS),
        "scores": table(effects[~main], [effect, _PEOPLE, *_TEST, _ERROR_COST]),
        "game_conditions": table(tables["game_conditions"], _CELLS),
        "rates": table(tables["rates"], _RATES),
        "errors": table(tables["errors"], _ERRORS),
        **_comparisons(tables["comparisons"]),
        "order_effects": table(
            tables["order_effects"], _ORDER, by="study" if len(summary.orders) > 1 else None
        ),
        **_setups(summary, tables),
        "participants": table(people, _PARTICIPANTS),
        "reliability": table(
            tables["reliability"].dropna(subset=["split_half", "retest_icc"], how="all"),
            [effect, *_RELIABILITY],
        ),
        "trial_status": _statuses(tables["trial_status"]),
        "trimming_rules": table(
            tables["trimming_rules"], [words("Rule", "trim"), figure("Removed", "removed"), *_TEST]
        ),
        "speed_accuracy": table(
            summary.headline_rows(tables["speed_accuracy"]),
            [words("Measure", "measure", measures), *_TEST],
        ),
        "ex_gaussian": table(
            fits.mean(numeric_only=True).assign(participants=fits.size()).reset_index(), _FITS
        ),
        "sequence": table(tables["sequence"], [effect, _PEOPLE, *_TEST]),
        "repetitions": table(tables["repetitions"], _REPETITIONS),
        "doubtful_sessions": table(sessions[remarkable], _SESSIONS, by=None),
        "sessions": table(sessions[~remarkable], _SESSIONS, by=None),
    }


def definitions(effects: pd.DataFrame) -> list[str]:
    causes = {name: f" It is confounded: {why}" for name, why in games.CONFOUNDED_BY_DESIGN.items()}
    shown = set(effects["effect"])
    return [text + causes.get(name, "") for name, text in games.MEANINGS.items() if name in shown]


def effect_meanings(summary: Summary, effects: pd.DataFrame) -> list[tuple[str, ...]]:
    """Each name under which one of the three effects is shown, with its two conditions."""
    shown = effects[["variant", "effect"]].to_numpy()
    meanings = [
        (summary.label(variant, name), *effect.weights)
        for effect in EFFECTS
        for variant, name in shown
        if name == effect.name
    ]
    return list(dict.fromkeys(meanings))


def condition_meanings(summary: Summary) -> list[tuple[str, list[tuple[str, str]]]]:
    """What each condition is in the games' own words. Variants that agree share an entry."""
    variants: dict[tuple[tuple[str, str], ...], list[str]] = {}
    for variant, present in summary.condition_names.items():
        meanings = (summary.descriptions[variant].conditions or _USUAL_CONDITIONS).items()
        if own := tuple(pair for pair in meanings if pair[0] in present):
            variants.setdefault(own, []).append(variant)
    return [(listed(names, 12), list(own)) for own, names in variants.items()]


def usual_meanings(summary: Summary) -> list[tuple[str, str]]:
    """What the three usual conditions are, in the game's own words if there is one game."""
    each = condition_meanings(summary)
    meanings = dict(each[0][1]) if len(each) == 1 else _USUAL_CONDITIONS
    present = set(summary.conditions["condition"])
    return [(name, meanings[name]) for name in _USUAL_CONDITIONS if name in present & {*meanings}]


def _setups(summary: Summary, tables: Mapping[str, pd.DataFrame]) -> dict[str, TableView]:
    names = {(setup.variant, setup.number): setup.name for setup in summary.setups}

    def by_setup(rows: pd.DataFrame, columns: list[ColumnView]) -> TableView:
        own = [names[key] for key in zip(rows["variant"], rows["setup"], strict=True)]
        return table(rows.assign(variant=own), columns)

    def named(row: Record) -> str:
        name = summary.apart.label(row["variant"], row["effect"])
        return name + CONFOUNDED * bool(row["confounded"])

    effects = tables["setup_effects"]
    effect = ColumnView("Effect", named, numeric=False)
    reliable = effects.dropna(subset=["split_half", "retest_icc"], how="all")
    return {
        "setup_effects": by_setup(effects, [effect, _PEOPLE, *_TEST, _SHARE, _ERROR_COST]),
        "setup_conditions": by_setup(tables["setup_conditions"], _CELLS),
        "setup_reliability": by_setup(reliable, [effect, _SPLIT_HALF, _RETEST]),
    }


def _comparisons(pairs: pd.DataFrame) -> dict[str, TableView]:
    """Both scales side by side, and then each with its whole test."""
    pair = ColumnView("Pair", lambda row: f"{row['variant']} − {row['versus']}", numeric=False)
    both = comparison.side_by_side(pairs)
    found, beside = {}, []
    for measure, (unit, factor) in conclusions.UNITS.items():
        size, low, high = (f"{name}_{measure}" for name in ("difference", "ci_low", "ci_high"))
        both[[size, low, high]] *= factor
        shown = [
            figure("ms" if unit == "ms" else unit.title(), size, f.tenths),
            _interval(low, high),
        ]
        holm = figure("p, Holm", f"p_holm_{measure}", f.p_value)
        test = [
            figure("t", f"t_{measure}", f.hundredths),
            figure("df", f"df_{measure}", f.degrees),
            figure("p", f"p_{measure}", f.p_value),
            holm,
            figure("dz", f"dz_{measure}", f.hundredths),
            figure("BF₁₀", f"bf10_{measure}", f.bayes),
        ]
        found[f"comparisons_{measure}"] = table(both, [pair, _PEOPLE, *shown, *test], by=None)
        beside += [*shown, holm]
    verdict = ColumnView("Clear in", _clear_in, numeric=False)
    # Pairs that differ come first, so that none is among the rows that the page leaves out.
    differ = both[comparison.SIGNS].abs().max(axis=1) > 0
    ordered = pd.concat([both[differ], both[~differ]])
    return found | {"comparisons": table(ordered, [pair, *beside, verdict], by=None)}


def _clear_in(row: Record) -> str:
    clear = [measure for measure in conclusions.SCALES if abs(row[f"sign_{measure}"]) > 0]
    if len(clear) == 2:
        return "⚠ opposite ways" if row["scales_disagree"] else "both"
    if clear:
        return f"⚠ {clear[0]} only" if row["scales_disagree"] else clear[0]
    return "no test" if all(pd.isna(row[sign]) for sign in comparison.SIGNS) else "neither"


def _statuses(steps: pd.DataFrame) -> TableView:
    """A row per variant, and a column for each step that removed anything."""
    met = [status for status in STATUSES if status in set(steps["status"])]
    counts = steps.pivot(index="variant", columns="status", values="trials").fillna(0)
    counts = counts.reindex(steps["variant"].unique())
    columns = [figure(STATUSES[status][0].upper() + STATUSES[status][1:], status) for status in met]
    frame = counts.assign(read=counts.sum(axis=1)).reset_index(names="variant")
    return table(frame, [words("Variant", "variant"), figure("Read", "read"), *columns], by=None)


def _coefficients(title: str, low: str, high: str) -> ColumnView:
    def cell(row: Record) -> str:
        ends = (f.coefficient(row[low]), f.coefficient(row[high]))
        return f.MISSING if f.MISSING in ends else "[{}, {}]".format(*ends)

    return ColumnView(title, cell)


def _who(row: Record) -> str:
    simulated = row.get("simulated", row.get("simulated_x"))
    return f"{row['participant']}{' (simulated)' if simulated else ''}"


def _course(row: Record) -> str:
    ended = {True: "finished", False: "did not finish"}.get(row["finished"], "")
    return ", ".join(filter(None, ["resumed" if row["resumed"] else "", ended]))


def _timed_by(row: Record) -> str:
    return ", ".join(filter(None, (row["source"], row["input"], row["timestamp"])))


def _delay(row: Record) -> str:
    mean, most = f.tenths(row["onset_delay_mean_ms"]), f.tenths(row["onset_delay_max_ms"])
    return mean if mean == f.MISSING else f"{mean} / {most}"


def _verdict(row: Record) -> str:
    verdict = f"⚠ {row['problems']}" if row["problems"] else ""
    return "; ".join(filter(None, [verdict, _course(row), row["flags"]]))


_ORDER = [
    words("Scale", "measure"),
    words("Effect of", "term", order_effects.TERMS),
    _PEOPLE,
    figure("Orders", "orders"),
    figure("F", "F", f.hundredths),
    ColumnView("df", lambda row: f"{row['df1']}, {row['df2']}"),
    figure("ε", "epsilon", f.coefficient),
    figure("p", "p_gg", f.p_value),
    figure("p, Holm", "p_holm", f.p_value),
]
_RATES = [
    words("Rate", "rate", games.RATES),
    ColumnView("Count", lambda row: f"{row['events']:,} of {row['trials']:,}"),
    figure("Share", "proportion", f.percent),
    ColumnView("95% CI, %", lambda row: f.interval(100 * row["ci_low"], 100 * row["ci_high"])),
]
_REPETITIONS = [
    words("Condition", "condition"),
    figure("Right key repeats", "key_repeats", f.percent),
    figure("In a random order", "by_chance", f.percent),
    figure("Whole stimulus repeats", "stimulus_repeats", f.percent),
]
_ERRORS = [
    words("Error", "error", games.ERRORS),
    figure("Trials", "trials"),
    figure("Share of errors", "share", f.percent),
]
_PARTICIPANTS = [
    ColumnView("Participant", _who, numeric=False),
    figure("Trials", "trials"),
    figure("Accuracy", "accuracy", f.percent),
    figure("Mean RT, ms", "mean_rt_ms"),
    figure("Effect, ms", "ms"),
    _interval(digits=0),
    ColumnView("Flags", lambda row: row["flags"] and f"⚠ {row['flags']}", numeric=False),
]
_RELIABILITY = [
    _SPLIT_HALF,
    _coefficients("95% of splits", "split_half_low", "split_half_high"),
    _RETEST,
    _coefficients("95% CI", "retest_ci_low", "retest_ci_high"),
    figure("ICC of error cost", "error_cost_retest_icc", f.coefficient),
]
_FITS = [
    words("Condition", "condition"),
    _PEOPLE,
    figure("μ, ms", "mu_ms", f.tenths),
    figure("σ, ms", "sigma_ms", f.tenths),
    figure("τ, ms", "tau_ms", f.tenths),
]
_SESSIONS = [
    words("Participant", "participant"),
    ColumnView("Session", lambda row: _session(row["session"]), numeric=False),
    ColumnView("Source, input, time stamp", _timed_by, numeric=False),
    figure("Trials", "trials"),
    ColumnView("Onset delay, mean / max ms", _delay),
    figure("Late onsets", "late_onsets"),
    figure("Early or unsure", "early_onsets"),
    figure("Dropped frames", "dropped_frames"),
    ColumnView("Remarks", _verdict, numeric=False),
]


def _session(name: str) -> str:
    """An ISO time to the minute, or any other name as it is."""
    return f"{name[:10]} {name[11:16]}" if name[10:11] == "T" and name[:4].isdigit() else name
