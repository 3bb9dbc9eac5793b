"""What a reader must know before trusting the numbers, and why some are missing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

import pandas as pd

from strooplab.analysis.core import columns
from strooplab.analysis.core.columns import PERSON
from strooplab.analysis.core.contrasts import EFFECTS, Contrast
from strooplab.analysis.core.setups import VariantSetup
from strooplab.analysis.core.short_runs import SHORT_RUN
from strooplab.analysis.core.trimming import TRIMMED
from strooplab.analysis.measures import session_quality
from strooplab.analysis.measures.games import CONFOUNDED_BY_DESIGN, SCORES
from strooplab.analysis.measures.reliability import ADEQUATE
from strooplab.rules.base import CONDITIONS
from strooplab.store.diary.edits import Edits
from strooplab.store.spoken import REVIEWED
from strooplab.text.english import counted, listed
from strooplab.text.numbers import coefficient, number
from strooplab.text.option_names import option

LABELS = {contrast.name: contrast.label for contrast in (*EFFECTS, *SCORES)}
MUCH_TRIMMED = 0.1
Label = Callable[[str, str], str]  # from a variant and an effect to what it is called there


def about_trials(marked: pd.DataFrame, steps: pd.DataFrame) -> Iterator[str]:
    """Trials that were left out, and participants who are doubtful."""
    count = defaultdict(int, steps.groupby("status", observed=True)["trials"].sum().to_dict())
    if count["practice"] == len(marked):
        yield "There are no test trials, so there is nothing to score."
    if count["bot"]:
        keep = option("include_bots", True)
        yield f"Left out {counted(count['bot'], 'trial')} by bots. {keep} keeps them."
    if count[SHORT_RUN]:
        runs = marked.loc[columns.equals(marked, "status", SHORT_RUN), PERSON].drop_duplicates()
        cases = listed(f"{who} in {variant}" for variant, who in runs.to_numpy())
        yield (
            f"Left out {counted(len(runs), 'run')} that stopped before the class's minimum of "
            f"half the trials: {cases}. {option('include_short', True)} counts every run."
        )
    unsure = columns.equals(marked, "status", "unsure")
    settled = unsure & columns.flagged(marked, REVIEWED)
    if (unsure := unsure & ~settled).any():
        spoken = unsure & ~columns.equals(marked, "source", "imported")
        advice = " Settle unsure spoken answers with 'strooplab review'." if spoken.any() else ""
        yield (
            f"Left out of all scores: {counted(int(unsure.sum()), 'unsure answer')}, "
            f"not known to be right or wrong.{advice}"
        )
    if settled.any():
        yield (
            f"Left out of all scores: {counted(int(settled.sum()), 'reviewed trial')} that a noise "
            "or a misheard word ended before the answer was complete."
        )
    if count["fault"]:
        yield (
            f"Left out of all scores: {counted(count['fault'], 'trial')} in which a phone was "
            "lost or the computer's clock was set."
        )
    hidden = columns.flagged(marked, "page-hidden") & ~columns.equals(marked, "phase", "practice")
    if hidden.any():
        yield (
            f"The page was hidden during {counted(int(hidden.sum()), 'trial')}. "
            "They count toward accuracy, but their RTs are not used."
        )
    for variant, rows in steps.groupby("variant", observed=True):
        trimmed = rows.loc[rows["status"].isin(TRIMMED), "trials"].sum()
        timed = trimmed + rows.loc[rows["status"] == "kept", "trials"].sum()
        if trimmed > MUCH_TRIMMED * timed:
            yield (
                f"{variant}: trimming removed {trimmed:,} of {timed:,} correct RTs. "
                f"Check {option('min_rt')}, {option('max_rt')} and the unit of the RTs."
            )
    yield from _about_people(marked)


def _about_people(marked: pd.DataFrame) -> Iterator[str]:
    excluded = columns.equals(marked, "status", "excluded")
    if excluded.any():
        names = marked["participant"][excluded].drop_duplicates().sort_values()
        yield f"Excluded on request: {listed(names, 20)}."
    doubtful = columns.filled(marked, "doubt") & columns.equals(marked, "status", "kept", "error")
    people = marked.loc[doubtful, [*PERSON, "doubt"]].drop_duplicates().sort_values(PERSON)
    if len(people):
        cases = (f"{who} ({variant}: {why})" for variant, who, why in people.to_numpy())
        exclude = option("exclude_flagged", True)
        yield f"Participants flagged but kept: {listed(cases, 4)}. {exclude} leaves them out."


def about_diary(edits: Edits, scored: pd.DataFrame) -> list[str]:
    """Leaving a day out of one's diary is for `trend`, and changes no analysis."""
    left_out = [key for key, edit in edits.items() if edit.left_out]
    if not left_out:
        return []
    present = set(scored.groupby(["participant", "session"], observed=True).groups)
    sessions = [session for who, session in left_out if (who, session) in present]
    if not sessions:
        return []
    return [
        f"The diary leaves out {counted(len(sessions), 'session')}, but here all count. "
        f"To leave one out here too, give {option('drop', {'session': sessions[0]})}."
    ]


def about_sessions(table: pd.DataFrame, scored: pd.DataFrame) -> Iterator[str]:
    def named(rows: pd.DataFrame) -> str:
        return f"{counted(len(rows), 'session')} ({listed(rows['participant'].unique())})"

    if len(rows := table[table["finished"].eq(False).fillna(False)]):
        yield (
            f"{named(rows)} did not finish. The trials up to then count, and in a person's mean "
            "a short session weighs as much as a whole one."
        )
    if len(rows := table[table["resumed"].astype(bool)]):
        yield f"{named(rows)} stopped and {'was' if len(rows) == 1 else 'were'} resumed."
    for kind, problem in session_quality.PROBLEMS.items():
        if len(rows := table[table["problems"].str.contains(problem, regex=False)]):
            what = "colours" if kind == "recoloured" else "timing"
            yield f"Doubtful {what} in {named(rows)}: {problem}."
    for name, plural in (("source", "Sources"), ("input", "Inputs")):
        values = sorted(set(columns.text(scored, name).unique()) - {""})
        if len(values) > 1:
            yield (
                f"{plural} are mixed: {listed(values)}. Each adds its own delay, so RTs "
                "cannot be compared across them; differences within a session suffer less."
            )


def about_setups(setups: Iterable[VariantSetup]) -> Iterator[str]:
    """Sessions that ran one variant in different ways. Variants that agree share a line."""
    variants: dict[str, list[str]] = defaultdict(list)
    for variant, group in groupby(setups, lambda setup: setup.variant):
        own = list(group)
        keys = listed(f"'{key}'" for key in own[0].differs_in)
        sizes = [
            f"{counted(len(setup.sessions), 'session')} ({setup.description})" for setup in own
        ]
        text = f"sessions that differ in {keys} are pooled: {listed(sizes, 4)}."
        # Two classes that were numbered separately have the same codes.
        codes = Counter(code for setup in own for code in {code for code, _ in setup.sessions})
        if shared := sum(count > 1 for count in codes.values()):
            text += f" A participant code in several setups ({shared:,} here) counts as one person."
        variants[text].append(variant)
    for text, names in variants.items():
        yield (
            f"{listed(names, 12)}: {text} 'strooplab analyze' gives each setup apart as well, and "
            "reliability only within a setup."
        )


def about_confounds(confounds: pd.DataFrame, label: Label) -> Iterator[str]:
    """Those that another sequence would have avoided. The report explains the rest beside them."""
    rows = confounds[
        confounds["confounded"] & ~confounds["effect"].isin(list(CONFOUNDED_BY_DESIGN))
    ]
    cases = [
        f"{label(variant, effect)} in {variant} ({'+' * (excess < 0)}{number(-100 * excess)} ms)"
        for variant, effect, excess in rows[["variant", "effect", "repetition_excess"]].to_numpy()
    ]
    if cases:
        yield (
            "Confounded: the right key repeats more often on one side of a difference than on the "
            f"other. If a repetition saves 100 ms, that shifts the {listed(cases)}. "
            "A sequence in which it repeats equally often avoids that: in strooplab, a protocol "
            'with repeats = "matched" and no fixed seed.'
        )


def about_reliability(
    effects: pd.DataFrame, label: Label, setups: Sequence[VariantSetup] = ()
) -> Iterator[str]:
    """Takes the rows of the headline effects, which are those of `setups` if any are given."""
    short, noun = {s.name: s.short_name for s in setups}, "setups" if setups else "variants"
    for name, method in (("split_half", "split-half"), ("retest_icc", "test-retest")):
        if len(poor := effects[effects[name] < ADEQUATE]):
            cases = [
                f"{short.get(variant, variant)} ({label(variant, effect)} {coefficient(value)})"
                for variant, effect, value in poor[["variant", "effect", name]].to_numpy()
            ]
            if len(cases) > 3:
                span = f"{coefficient(poor[name].min())} to {coefficient(poor[name].max())}"
                cases = [f"{len(poor)} of {len(effects)} {noun} ({span})"]
            yield (
                f"One person's score means little here: {method} reliability is below "
                f"{coefficient(ADEQUATE)} for {listed(cases)}. That is no flaw in the group's "
                "mean, but do not rank people by it."
            )


def about_missing_people(
    effects: pd.DataFrame, people: pd.DataFrame, label: Label
) -> Iterator[str]:
    """Takes the rows of the headline effects, and the person cells."""
    everyone = people.groupby("variant", observed=True)["participant"].nunique()
    for variant, effect, n in effects[["variant", "effect", "participants"]].to_numpy():
        if n < everyone[variant]:
            yield (
                f"{variant}: the {label(variant, effect)} rests on {n} of {everyone[variant]} "
                "participants. The others have no usable RT in one of its conditions."
            )


def gaps(
    conditions: pd.DataFrame, effects: pd.DataFrame, scored: pd.DataFrame, designed: bool
) -> list[str]:
    """Why each missing number is missing. Variants that share a reason share a line.

    Trials that are `designed` for an analysis of their own do not lack the usual conditions.
    """
    played = set(scored["variant"][columns.filled(scored, "starter")].unique())
    variants: dict[str, list[str]] = defaultdict(list)
    for variant, rows in conditions.groupby("variant", observed=True):
        usable = dict(zip(rows["condition"], rows["rt_trials"], strict=True))
        own = effects[effects["variant"] == variant]
        for reason in _reasons(usable, own, variant in played, designed):
            variants[reason].append(str(variant))
    return [f"{listed(names, 12)}: {reason}" for reason, names in variants.items()]


def _reasons(
    usable: dict[str, int], effects: pd.DataFrame, played: bool, designed: bool
) -> Iterator[str]:
    """`usable` counts the RTs of each condition that has trials."""

    def needing(levels: list[str]) -> str:
        lost: list[Contrast] = [effect for effect in EFFECTS if effect.weights.keys() & levels]
        return _either([effect.label for effect in lost])

    if set(usable) == {"simple"} and usable["simple"]:
        return
    absent = [name for name in ("congruent", "neutral", "incongruent") if name not in usable]
    if designed or usable.keys() - {*CONDITIONS}:
        absent = []
    if absent and played and "neutral" in absent:
        yield (
            "a game uses only the printed dice and cards, with no baseline trials, so it gives no "
            f"{needing(absent)}. 'strooplab run' mixes those trials in."
        )
    elif absent:
        yield f"no {_either(absent)} trials, so no {needing(absent)}."
    for name, count in usable.items():
        if name == "nogo":
            yield "a correct nogo trial has no response, so no RT."
        elif not count:
            lost = f" and no {needing([name])}" if needing([name]) else ""
            yield f"no correct {name} trial has a usable RT, so no mean RT{lost}."
    labels = effects["effect"].astype("str").map(LABELS)
    if len(untested := labels[(effects["participants"] > 0) & effects["t"].isna()]):
        yield f"too few RTs, or no spread among them, for an interval on: {'; '.join(untested)}."
    explained = not all(count for name, count in usable.items() if name != "nogo")
    unscored = labels[effects["participants"] == 0]
    if len(unscored) and not explained:
        yield f"nobody has usable RTs on both sides of: {'; '.join(unscored)}."
    if (effects["participants"] == 1).any():
        yield "with one participant, intervals come from their trials, and there is no SD or dz."


def _either(names: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
