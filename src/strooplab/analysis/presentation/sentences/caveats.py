"""What a reader must know before trusting the numbers, and why some are missing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import pandas as pd

from strooplab.analysis.core import columns, trimming
from strooplab.analysis.core.columns import PERSON
from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.labels import level_label
from strooplab.analysis.core.people import about_colour_check
from strooplab.analysis.core.setups import VariantSetup, about_pooled_parts
from strooplab.analysis.core.short_runs import SHORT_RUN
from strooplab.analysis.core.trimming import TRIMMED
from strooplab.analysis.measures import comparison, games, session_quality
from strooplab.analysis.measures.games import LABELS
from strooplab.analysis.measures.reliability import ADEQUATE
from strooplab.analysis.presentation.sentences import (
    anova_findings,
    dropout,
    plan,
    true_effects,
    variant_pairs,
)
from strooplab.analysis.presentation.sentences.phrases import in_variant, named, remarked
from strooplab.analysis.results.summary import Summary
from strooplab.rules.base import CONDITIONS
from strooplab.store.settings.factors import EXCLUSIONS
from strooplab.store.spoken import REVIEWED
from strooplab.text import numbers as f
from strooplab.text.messages import Listed, Message, Option, Text, joined, listed, message

MUCH_TRIMMED = 0.1
_Lines = Iterator[Message]


def warnings(summary: Summary) -> list[Text]:
    return [*unlike(summary), *doubts(summary)]


def unlike(summary: Summary) -> list[Message]:
    """The warnings on sessions that ran one variant in different ways. They go before all else."""
    variants: dict[Message, list[str]] = defaultdict(list)
    for variant, group in groupby(summary.setups, lambda setup: setup.variant):
        own = list(group)
        keys = listed(f"'{key}'" for key in own[0].differs_in)
        sizes = (
            message("caveats.setups.size", n=len(s.sessions), setup=s.description) for s in own
        )
        said = [message("caveats.setups.pooled", keys=keys, sizes=listed(sizes, 4))]
        # Two classes that were numbered separately have the same codes.
        codes = Counter(code for setup in own for code in {code for code, _ in setup.sessions})
        if shared := sum(count > 1 for count in codes.values()):
            said.append(message("caveats.setups.shared_codes", n=shared))
        variants[joined([*said, message("caveats.setups.apart")])].append(variant)
    return [*_by_variants(variants), *about_pooled_parts(summary.scored, summary.reading.records)]


def _by_variants(variants: Mapping[Message, list[str]]) -> list[Message]:
    """Variants of which the same is said share a line."""
    return [named(listed(names, 12), text) for text, names in variants.items()]


def doubts(summary: Summary) -> list[Text]:
    """Every warning but those on unlike sessions."""
    found = [
        *summary.reading.warnings,
        *plan.warnings(summary),
        *_about_diary(summary),
        *summary.people.warnings,
        *anova_findings.warnings(summary),
        *true_effects.far_values(summary.traits),
        *_about_trials(summary.marked, summary.steps),
        *_about_people(summary),
        *about_colour_check(summary.colour_checks),
        *about_sessions(summary.sessions, summary.scored),
        *dropout.warnings(summary),
        *_about_missing_people(summary),
        *(line for line, mattered in variant_pairs.about_order(summary) if mattered),
        *_about_confounds(summary),
    ]
    if not summary.planned:
        found += _about_reliability(summary, ())
        found += _about_reliability(summary.apart, summary.setups) if summary.setups else ()
    return found


def _about_trials(marked: pd.DataFrame, steps: pd.DataFrame) -> _Lines:
    count = defaultdict(int, steps.groupby("status", observed=True)["trials"].sum().to_dict())
    if count["practice"] == len(marked):
        yield message("caveats.trials.none")
    if count["bot"]:
        keep = message("caveats.trials.keep_bots", option=Option("include_bots", True))
        yield message("caveats.trials.bots", keep, n=count["bot"])
    if count[SHORT_RUN]:
        runs = marked.loc[columns.equals(marked, "status", SHORT_RUN), PERSON].drop_duplicates()
        cases = listed(in_variant(who, variant) for variant, who in runs.to_numpy())
        keep = message("caveats.trials.keep_short", option=Option("include_short", True))
        yield message("caveats.trials.short", keep, n=len(runs), cases=cases)
    unsure = columns.equals(marked, "status", "unsure")
    settled = unsure & columns.flagged(marked, REVIEWED)
    if (unsure := unsure & ~settled).any():
        spoken = unsure & ~columns.equals(marked, "source", "imported")
        advice = [message("caveats.trials.review")] if spoken.any() else []
        yield message("caveats.trials.unsure", *advice, n=unsure.sum())
    if settled.any():
        yield message("caveats.trials.cut_short", n=settled.sum())
    if count["fault"]:
        yield message("caveats.trials.faulty", n=count["fault"])
    hidden = columns.flagged(marked, "page-hidden") & ~columns.equals(marked, "phase", "practice")
    if hidden.any():
        yield message("caveats.trials.hidden", n=hidden.sum())
    check = message("caveats.trials.check_limits", low=Option("min_rt"), high=Option("max_rt"))
    for variant, rows in steps.groupby("variant", observed=True):
        trimmed = rows.loc[rows["status"].isin(TRIMMED), "trials"].sum()
        timed = trimmed + rows.loc[rows["status"] == "kept", "trials"].sum()
        if trimmed > MUCH_TRIMMED * timed:
            yield message("caveats.trials.trimmed", check, variant=variant, n=trimmed, of=timed)


def _about_people(summary: Summary) -> _Lines:
    marked = summary.marked
    if (excluded := columns.equals(marked, "status", "excluded")).any():
        names = marked["participant"][excluded].drop_duplicates().sort_values()
        by_plan = any(step.step in EXCLUSIONS for step in summary.flow)
        key = "caveats.people.by_plan" if by_plan else "caveats.people.excluded"
        yield message(key, names=listed(names, 20))
    doubtful = columns.filled(marked, "doubt") & columns.equals(marked, "status", "kept", "error")
    people = marked.loc[doubtful, [*PERSON, "doubt"]].drop_duplicates().sort_values(PERSON)
    if cases := [
        remarked(who, named(variant, trimming.reasons_in(why, summary.options)))
        for variant, who, why in people.to_numpy()
    ]:
        exclude = message("caveats.people.exclude", option=Option("exclude_flagged", True))
        yield message("caveats.people.flagged", exclude, cases=listed(cases, 4))


def _about_diary(summary: Summary) -> _Lines:
    """Leaving a day out of one's diary is for `trend`, and changes no analysis."""
    if left_out := [key for key, edit in summary.reading.edits.items() if edit.left_out]:
        present = set(summary.scored.groupby(["participant", "session"], observed=True).groups)
        if sessions := [session for who, session in left_out if (who, session) in present]:
            drop = message("caveats.diary.drop", option=Option("drop", {"session": sessions[0]}))
            yield message("caveats.diary.left_out", drop, n=len(sessions))


def about_sessions(table: pd.DataFrame, scored: pd.DataFrame) -> _Lines:
    kinds = [
        ("caveats.sessions.unfinished", table["finished"].eq(False).fillna(False)),
        ("caveats.sessions.resumed", table["resumed"].astype(bool)),
    ]
    for key, holds in kinds:
        if len(rows := table[holds]):
            yield message(key, n=len(rows), people=listed(rows["participant"].unique()))
    problems = list(map(session_quality.problems_in, table["problems"]))
    for kind, problem in session_quality.PROBLEMS.items():
        if len(rows := table.loc[[kind in own for own in problems]]):
            key = "caveats.sessions.colours" if kind == "recoloured" else "caveats.sessions.timing"
            yield message(
                key, n=len(rows), people=listed(rows["participant"].unique()), why=problem
            )
    for name in ("source", "input"):
        if len(values := sorted(set(columns.text(scored, name).unique()) - {""})) > 1:
            yield message(f"caveats.sessions.mixed_{name}", values=listed(values))


def _about_confounds(summary: Summary) -> _Lines:
    """Confounds that another sequence would avoid. The report explains those of a game's rules."""
    table = summary.confounds
    rows = table[table["confounded"] & ~table["effect"].isin(list(games.CONFOUNDED_BY_DESIGN))]
    if cases := [
        remarked(in_variant(summary.label(variant, effect), variant), f.signed_ms(-100 * excess))
        for variant, effect, excess in rows[["variant", "effect", "repetition_excess"]].to_numpy()
    ]:
        yield message("caveats.confounded", cases=listed(cases))


def _about_reliability(summary: Summary, setups: Sequence[VariantSetup]) -> _Lines:
    """The variants of the summary are these `setups`, if any are given."""
    effects, least = summary.headline_rows(summary.reliability), f.coefficient(ADEQUATE)
    # Where there is a score, nobody is ranked by the RT effect.
    effects = effects[~effects["variant"].isin(summary.scores["variant"])]
    short = {setup.name: setup.short_name for setup in setups}
    for name in ("split_half", "retest_icc"):
        poor = effects[effects[name] < ADEQUATE]
        cases = [
            remarked(short.get(own, own), joined([summary.label(own, effect), f.coefficient(r)]))
            for own, effect, r in poor[["variant", "effect", name]].to_numpy()
        ]
        if len(cases) > 3:
            low, high = map(f.coefficient, (poor[name].min(), poor[name].max()))
            key = "caveats.unreliable.setups" if setups else "caveats.unreliable.variants"
            cases = [message(key, n=len(poor), of=len(effects), low=low, high=high)]
        if cases:
            yield message(f"caveats.unreliable.{name}", least=least, cases=listed(cases))


def _about_missing_people(summary: Summary) -> _Lines:
    everyone = summary.person_cells.groupby("variant", observed=True)["participant"].nunique()
    effects = summary.headline_rows(summary.effects)
    for variant, effect, n in effects[["variant", "effect", "participants"]].to_numpy():
        if n < (of := everyone[variant]):
            name = summary.label(variant, effect)
            yield named(variant, message("caveats.people.missing", effect=name, n=n, of=of))


def gaps(summary: Summary) -> list[Message]:
    """Why each missing number is missing."""
    played = set(summary.scored["variant"][columns.filled(summary.scored, "starter")].unique())
    variants: dict[Message, list[str]] = defaultdict(list)
    for variant, rows in summary.conditions.groupby("variant", observed=True):
        usable = dict(zip(rows["condition"], rows["rt_trials"], strict=True))
        own = summary.effects[summary.effects["variant"] == variant]
        for reason in _reasons(usable, own, variant in played, bool(summary.factorials)):
            variants[reason].append(str(variant))
    found = [*_by_variants(variants), *true_effects.gaps(summary)]
    if len(summary.headline) > 1 and summary.comparisons.empty:
        found.append(message("caveats.gaps.not_compared", most=comparison.MAX_VARIANTS))
    return found


def _reasons(usable: dict[str, int], effects: pd.DataFrame, played: bool, designed: bool) -> _Lines:
    """`usable` counts the RTs of each condition that has trials.

    Trials that are `designed` for an analysis of their own do not lack the usual conditions.
    """
    if set(usable) == {"simple"} and usable["simple"]:
        return
    absent = [name for name in ("congruent", "neutral", "incongruent") if name not in usable]
    if absent and not (designed or usable.keys() - {*CONDITIONS}):
        key = "caveats.gaps.game" if played and "neutral" in absent else "caveats.gaps.absent"
        yield message(
            key, conditions=listed(map(level_label, absent), 3, "or"), lost=_needing(absent)
        )
    for name, count in usable.items():
        if name == "nogo":
            yield message("caveats.gaps.nogo")
        elif not count:
            lost = _needing([name])
            key = "caveats.gaps.no_effect" if lost.items else "caveats.gaps.no_rt"
            yield message(key, condition=level_label(name), lost=lost)
    labels, people = effects["effect"].astype("str").map(LABELS), effects["participants"]
    if len(untested := labels[(people > 0) & effects["t"].isna()]):
        yield message("caveats.gaps.no_interval", effects=joined(untested, "; "))
    if (people == 0).any() and all(count for name, count in usable.items() if name != "nogo"):
        yield message("caveats.gaps.nobody", effects=joined(labels[people == 0], "; "))
    if (people == 1).any():
        yield message("caveats.gaps.alone")


def _needing(conditions: list[str]) -> Listed:
    return listed((each.label for each in EFFECTS if each.weights.keys() & conditions), 3, "or")
