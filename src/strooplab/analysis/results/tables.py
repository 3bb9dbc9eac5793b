"""Every table that the report writes, by name. docs/outputs.md lists their columns."""

from collections.abc import Callable

import pandas as pd

from strooplab.analysis.core import columns, contrasts, setups, trimming
from strooplab.analysis.core.options import TRIM_RULES
from strooplab.analysis.measures import distributions, reliability, sequence_effects, speed_accuracy
from strooplab.analysis.results import dropout, factorial, flow, participants, robustness
from strooplab.analysis.results.evidence_table import evidence_table
from strooplab.analysis.results.summary import Summary


def _participant_conditions(summary: Summary) -> pd.DataFrame:
    cells = speed_accuracy.with_scores(summary.person_cells, summary.scored)
    medians = summary.scored.groupby([*columns.PERSON, "condition"], observed=True)[
        "kept_ms"
    ].median()
    cells = cells.join(medians.rename("median_rt_ms"), on=[*columns.PERSON, "level"])
    return cells.drop(columns=["correct", "error", "welch"]).rename(columns={"level": "condition"})


def _session_conditions(summary: Summary) -> pd.DataFrame:
    cells = summary.session_cells.rename(columns={"level": "condition"})
    return cells[[*columns.SESSION, "condition", "trials", "rt_trials", "mean_rt_ms"]].assign(
        sd_ms=cells["variance"] ** 0.5, accuracy=cells["correct"] / cells["trials"]
    )


def _game_conditions(summary: Summary) -> pd.DataFrame:
    return contrasts.group_cells(summary.game_cells).rename(columns={"level": "condition"})


def _under_each_rule(summary: Summary) -> pd.DataFrame:
    """The headline effects of the same participants, under each trimming rule."""
    excluded = columns.equals(summary.marked, "status", "excluded")
    tables = []
    for rule in TRIM_RULES:
        options = summary.options.under(rule)
        status = trimming.status(summary.marked, options, excluded)
        other = Summary(summary.reading, options, summary.marked.assign(status=status))
        effects = contrasts.person_effects(other.person_cells, contrasts.EFFECTS)
        rows = summary.headline_rows(contrasts.group_effects(effects)).loc[:, :"bf10"]
        removed = (
            status.isin(trimming.TRIMMED).groupby(other.marked["variant"], observed=True).sum()
        )
        rows.insert(2, "trim", rule)
        rows.insert(3, "removed", removed.reindex(rows["variant"]).to_numpy())
        tables.append(rows.assign(rule=str(other.trimming_rule)))
    return pd.concat(tables).sort_values("variant", kind="stable")


def _by_setup(summary: Summary, make: Callable[[Summary], pd.DataFrame]) -> pd.DataFrame:
    """A table of the setups apart, with the columns that say which setup a row is of."""
    rows = [(s.name, s.variant, s.number, str(s.description)) for s in summary.setups]
    names = pd.DataFrame(rows, columns=["name", "variant", "setup", "description"])
    table = make(summary.apart) if rows else make(summary).iloc[:0]
    table = table.astype({"variant": "str"}).rename(columns={"variant": "name"})
    return names.astype({"name": "str"}).merge(table, on="name").drop(columns="name")


def _effects_and_reliability(summary: Summary) -> pd.DataFrame:
    own = summary.reliability[[*reliability.KEYS, "split_half", "retest_icc"]]
    return summary.flagged_effects.merge(own, on=reliability.KEYS, how="left")


TABLES: dict[str, Callable[[Summary], pd.DataFrame]] = {
    "anova": lambda s: factorial.stacked(s.factorials, "anova"),
    "follow_ups": lambda s: factorial.stacked(s.factorials, "follow_ups"),
    "cell_means": lambda s: factorial.stacked(s.factorials, "cell_means"),
    "conditions": lambda s: s.conditions,
    "effects": lambda s: s.flagged_effects,
    "comparisons": lambda s: s.comparisons,
    "omnibus": lambda s: s.omnibus,
    "order_effects": lambda s: s.order_effects,
    "participants": participants.by_variant,
    "participant_conditions": _participant_conditions,
    "participant_effects": lambda s: s.person_effects.drop(columns="proportion_se").rename(
        columns={"se": "se_ms"}
    ),
    "session_conditions": _session_conditions,
    "sessions": lambda s: s.sessions,
    "setups": lambda s: setups.membership(s.setups),
    "setup_conditions": lambda s: _by_setup(s, lambda each: each.conditions),
    "setup_effects": lambda s: _by_setup(s.resampled(), _effects_and_reliability),
    "scores": lambda s: s.scores,
    "session_scores": lambda s: s.session_scores,
    "game_conditions": _game_conditions,
    "rates": lambda s: s.rates,
    "errors": lambda s: s.errors,
    "reliability": lambda s: s.resampled().reliability,
    "flow": lambda s: flow.as_table(s.flow),
    "dropout": lambda s: s.dropout,
    "finished": lambda s: dropout.finishers(s.reading),
    "trial_status": lambda s: s.steps,
    "trimming_rules": _under_each_rule,
    "robustness": lambda s: robustness.as_table(s.curves),
    "speed_accuracy": lambda s: speed_accuracy.effects(
        speed_accuracy.with_scores(s.person_cells, s.scored)
    ),
    "delta_plot": lambda s: distributions.delta_plot(s.scored, s.headline),
    "delta_slope": lambda s: distributions.delta_slope(s.scored, s.headline),
    "conditional_accuracy": lambda s: distributions.conditional_accuracy(s.scored),
    "ex_gaussian": lambda s: distributions.ex_gaussian(s.scored),
    "sequence": lambda s: sequence_effects.effects(s.scored, s.repetitions),
    "evidence": evidence_table,
    "true_effects": lambda s: s.true_effects.effects,
    "shrunken_effects": lambda s: s.true_effects.people,
    "true_correlations": lambda s: s.true_effects.correlations,
    "scales": lambda s: s.people.answers.scales,
    "repetitions": lambda s: s.repetition_rates,
}


def table(summary: Summary, name: str) -> pd.DataFrame:
    return in_english(summary.published(TABLES[name](summary)))


def in_english(frame: pd.DataFrame) -> pd.DataFrame:
    """A table as a file or the Python API has it, where a test's name is a plain string."""
    return frame.astype({"name": "str"}) if {"test", "name", "bf10"} <= {*frame} else frame
