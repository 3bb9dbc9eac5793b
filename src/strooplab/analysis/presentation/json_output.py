"""What `analyze --json` prints, format 1. docs/outputs.md describes it."""

import math
from itertools import product
from typing import Any

import pandas as pd

from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.labels import SIMULATED_NOTE
from strooplab.analysis.core.options import Options
from strooplab.analysis.core.stats import Record
from strooplab.analysis.models.hierarchical import TrueEffects
from strooplab.analysis.presentation.sentences import (
    anova_findings,
    caveats,
    plan,
    robustness,
    true_effects,
    variant_pairs,
)
from strooplab.analysis.results import factorial, flow
from strooplab.analysis.results.deviations import deviations
from strooplab.analysis.results.evidence_table import evidence_table
from strooplab.analysis.results.factorial import Factorial
from strooplab.analysis.results.robustness import CHOICES
from strooplab.analysis.results.summary import Summary
from strooplab.text.messages import Message, Text, joined
from strooplab.text.wording import TERMINAL, worded

FORMAT = 1


def as_json(summary: Summary) -> dict[str, Any]:
    asked = [each for each in summary.factorials if not each.design.planned]
    asked_for_tests = summary.asked.equivalence or summary.asked.ranks
    comparisons = [
        _plain(row, "variant", "versus", "effect", "measure", "participants", "difference")
        | {"ci95": _interval(row["ci_low"], row["ci_high"])}
        | _plain(row, "t", "df", "p", "p_holm", "dz", "bf10", "scales_disagree")
        for row in summary.comparisons.to_dict("records")
    ]
    return {
        "format": FORMAT,
        "simulated": summary.simulated,
        "warnings": _said(
            *([SIMULATED_NOTE] if summary.simulated else []),
            *caveats.warnings(summary),
            *caveats.gaps(summary),
            *([variant_pairs.caveat(summary)] if comparisons else []),
        ),
        "notes": _said(
            *summary.reading.notes,
            *(note for each in summary.factorials for note in anova_findings.notes(each)),
        ),
        "trim": _trim(summary, summary.options),
        "plans": [
            {
                "study": each.study,
                "fingerprints": [version.fingerprint for version in each.versions],
                "analysis": each.analysis.model_dump(mode="json"),
                "trim": _trim(summary, each.options(summary.given)),
            }
            for each in summary.plans
        ],
        "deviations": [
            {"study": each.study, "kind": each.kind, "text": _value(plan.sentence(each, summary))}
            for each in deviations(summary)
        ],
        "flow": _rows(flow.as_table(summary.flow)),
        "dropout": _rows(summary.dropout),
        "variants": _variants(summary),
        "setups": _setups(summary),
        "comparisons": comparisons,
        "omnibus": _rows(summary.omnibus),
        "order_effects": summary.order_effects.to_dict("records"),
        "anova": [row for each in asked or summary.planned for row in _records(each, "anova")],
        "analyses": [_analysis(each) for each in summary.factorials],
        "true_effects": _rows(summary.true_effects.effects),
        "true_correlations": _rows(summary.true_effects.correlations),
        "evidence": _rows(evidence_table(summary)) if asked_for_tests else [],
        "robustness": [
            _plain(row, "study", "variant", "effect", "contrast", "planned", "reported")
            | {"choices": _plain(row, *CHOICES)}
            | _plain(row, "participants", "ms")
            | {"ci95_ms": _interval(row["ci_low_ms"], row["ci_high_ms"])}
            | _plain(row, "p", "split_half", "retest_icc")
            for curve in summary.curves
            for row in curve.points.to_dict("records")
        ],
        "scales": _rows(summary.people.answers.scales),
        "people": {
            "not_in_sheet": list(summary.people.not_in_sheet),
            "without_trials": list(summary.people.without_trials),
        },
        "conclusions": _said(
            *(joined(anova_findings.conclusion(each)) for each in summary.factorials),
            *variant_pairs.conclusions(summary),
            *(line for line, _ in variant_pairs.about_order(summary)),
            *true_effects.conclusions(summary),
            *robustness.conclusions(summary),
        ),
    }


def _trim(summary: Summary, options: Options) -> dict[str, Any]:
    simple = options.trim != "none" and "simple" in set(summary.conditions["condition"])
    return {
        "rule": options.trim,
        "min_rt_ms": None if options.trim == "none" else options.low_ms,
        "max_rt_ms": _value(options.high_ms),
        "cutoff": options.spreads,
        **({"min_simple_rt_ms": options.simple_low_ms} if simple else {}),
    }


def _said(*texts: Text) -> list[str]:
    return [worded(text, TERMINAL) for text in texts]


def _analysis(result: Factorial) -> dict[str, Any]:
    design, dropped = result.design, result.cells.dropped if result.cells else {}
    return {
        "study": design.study,
        "planned": design.planned,
        "variant": result.variant,
        "within": list(design.within),
        "between": list(design.between),
        "keep": {name: list(values) for name, values in design.keep.items()},
        "levels": {name: list(levels) for name, levels in result.levels.items()},
        "participants": result.participants,
        "dropped": {who: _value(why) for who, why in dropped.items()},
        "problem": _value(result.problem or None),
        **{name: _records(result, name) for name in factorial.COLUMNS},
    }


def _records(result: Factorial, name: str) -> list[dict[str, Any]]:
    return _rows(result.table(name))


def _rows(table: pd.DataFrame) -> list[dict[str, Any]]:
    return [_plain(row, *map(str, row)) for row in table.to_dict("records")]


def _hierarchical(found: TrueEffects, variant: str, effect: str) -> dict[str, Any] | None:
    fits, people, pairs = (
        table[(table["variant"] == variant) & (table["effect"] == effect)].to_dict("records")
        for table in (found.effects, found.people, found.correlations)
    )
    if not fits:
        return None
    retests = (row for row in pairs if (row["between"], row["measure"]) == ("sessions", "rt_ms"))
    retest: Record = next(retests, {})
    whole, *sessions = (
        _plain(row, "participants", "ms", "se_ms", "true_sd_ms", "trial_sd_ms")
        | {"ci95_ms": _interval(row["ci_low_ms"], row["ci_high_ms"])}
        | {"true_sd_ci95_ms": _interval(row["true_sd_ci_low_ms"], row["true_sd_ci_high_ms"])}
        for row in fits
    )
    return whole | {
        "retest_r": _value(retest.get("r")),
        "retest_r_ci95": _interval(retest.get("ci_low"), retest.get("ci_high")),
        "sessions": sessions,
        "people": {
            row["participant"]: _plain(row, "raw_ms", "shrunken_ms")
            | {"ci95_ms": _interval(row["ci_low_ms"], row["ci_high_ms"])}
            for row in people
        },
    }


def _setups(summary: Summary) -> list[dict[str, Any]]:
    apart = _variants(summary.apart) if summary.setups else {}
    return [
        {
            "variant": setup.variant,
            "setup": setup.number,
            "description": _value(setup.description),
            "differs_in": list(setup.differs_in),
            "sessions": len(setup.sessions),
            **apart[setup.name],
        }
        for setup in summary.setups
    ]


def _variants(summary: Summary) -> dict[str, Any]:
    people = summary.person_cells.groupby("variant", observed=True)["participant"].nunique()
    simulated = set(summary.simulated_people["variant"])
    effects = summary.flagged_effects.merge(
        summary.reliability.drop(columns="participants"), on=["variant", "effect"], how="left"
    )
    variants: dict[str, dict[str, Any]] = {
        name: {
            "participants": int(people[name]),
            "simulated": name in simulated,
            "conditions": {},
            "score": None,
            **{effect.name: _effect({"participants": 0}) for effect in EFFECTS},
            **{part: {} for part in ("scores", "rates", "errors", "trial_status")},
        }
        for name in summary.variants
    }

    def rows(table: pd.DataFrame) -> list[tuple[dict[str, Any], Record]]:
        records = table.to_dict("records")
        return [(variants[row["variant"]], row) for row in records if row["variant"] in variants]

    for variant, row in rows(summary.conditions):
        values = _plain(row, "trials", "accuracy", "mean_rt_ms", "rt_trials")
        variant["conditions"][row["condition"]] = values
    for variant, row in rows(effects):
        home = variant if row["effect"] in variant else variant["scores"]
        home[row["effect"]] = _effect(row)
    for variant, row in rows(summary.scores):
        variant["score"] = (
            _plain(row, "mean", "sd", "participants")
            | {"ci95": _interval(row["ci_low"], row["ci_high"])}
            | _plain(row, "split_half", "split_half_by_time", "retest_icc")
        )
    for variant, row in rows(summary.rates):
        interval = {"ci95": _interval(row["ci_low"], row["ci_high"])}
        variant["rates"][row["rate"]] = _plain(row, "trials", "events", "proportion") | interval
    for variant, row in rows(summary.errors):
        variant["errors"][row["error"]] = row["trials"]
    for variant, row in rows(summary.steps):
        variant["trial_status"][row["status"]] = row["trials"]
    for name, effect in product(variants if summary.asked.true_effects else (), EFFECTS):
        own = _hierarchical(summary.true_effects, name, effect.name)
        variants[name][effect.name]["hierarchical"] = own
    return variants


def _effect(row: Record) -> dict[str, Any]:
    return (
        _plain(row, "ms", "sd_ms")
        | {"ci95_ms": _interval(row.get("ci_low_ms"), row.get("ci_high_ms"))}
        | _plain(row, "t", "df", "p", "dz", "error_cost", "split_half", "retest_icc")
        | _plain(row, "error_cost_retest_icc", "proportion", "participants")
        | _plain(row, "repetition_excess", "confounded", "bf10")
    )


def _plain(row: Record, *keys: str) -> dict[str, Any]:
    values = {key: _value(row.get(key)) for key in keys}
    # Whole for a group, and a fraction only for Welch's test.
    if values.get("df") is not None and float(values["df"]).is_integer():
        values["df"] = int(values["df"])
    return values


def _interval(low: float | None, high: float | None) -> list[float | None] | None:
    return None if _value(low) is None else [low, high]


def _value(value: Any) -> Any:
    if isinstance(value, Message):
        return worded(value, TERMINAL)
    return None if isinstance(value, float) and not math.isfinite(value) else value
