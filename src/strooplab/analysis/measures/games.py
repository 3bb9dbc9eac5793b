"""The games' own scores, rates and errors. They follow from the columns, never from a name."""

from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd

from strooplab.analysis.core import columns, contrasts, previous_trial
from strooplab.analysis.core.columns import PERSON, Mask
from strooplab.analysis.core.contrasts import difference
from strooplab.analysis.core.stats import clustered_rate
from strooplab.errors import StrooplabError
from strooplab.rules import GAMES, confusion, stroop_squared
from strooplab.rules.rescore import rescore
from strooplab.text.messages import Text, message

# Any game whose rule changes between trials has these two.
_RULE_SCORES = (
    difference("switch_cost", message("terms.effect.switch_cost"), "switch", "repeat"),
    difference(
        "rule_difference", message("terms.effect.rule_difference"), "word rule", "colour rule"
    ),
)
_DECLARED = [score for game in GAMES.values() for score in game.scores]
SCORES = (*(difference(s.key, s.name, s.level, s.baseline) for s in _DECLARED), *_RULE_SCORES)
LABELS = {contrast.name: contrast.label for contrast in (*contrasts.EFFECTS, *SCORES)}
KINDS = tuple(score for score in SCORES if score.name in {kind.key for kind in confusion.KINDS})
CONFOUNDED_BY_DESIGN = {score.key: score.confound for score in _DECLARED if score.confound}
MEANINGS: dict[str, Text] = {score.key: score.meaning for score in _DECLARED if score.meaning}
MEANINGS |= {score.name: message(f"terms.meaning.{score.name}") for score in _RULE_SCORES}
RATES = ("false_alarms", "contra_chosen", "contra_called", "false_calls")
_JUDGED_BY = (
    *("variant", "condition", "word", "colour", "rule", "die_colour", "circle", "action"),
    *("hand", "expected", "response", "called"),
)


def cells(scored: pd.DataFrame) -> pd.DataFrame | None:
    """Each person's cells for the levels that the games add to the conditions, if any."""
    incongruent = columns.equals(scored, "condition", "incongruent")
    factors = [
        _kinds(scored, incongruent),
        _other_kinds(scored),
        _action_faces(scored),
        *_rule_factors(scored, incongruent),
    ]
    found = [
        contrasts.session_cells(scored, columns.labelled(scored, cases, None))
        for cases in factors
        if any(mask.any() for mask in cases.values())
    ]
    if not found:
        return None
    return contrasts.person_cells(pd.concat(cell.astype({"level": "str"}) for cell in found))


def _kinds(scored: pd.DataFrame, incongruent: Mask) -> dict[str, Mask]:
    # From the dice, so that a file needs no `kind` column.
    thrown = incongruent & columns.filled(scored, "die_colour")
    die = columns.text(scored, "die_colour")
    repeated = columns.same_text(die, columns.text(scored, "word"))
    repeated |= columns.same_text(die, columns.text(scored, "colour"))
    return {"false-match": thrown & repeated, "answer-shown": thrown & ~repeated}


def _other_kinds(scored: pd.DataFrame) -> dict[str, Mask]:
    """The values of the column `kind` that the scores of a further game compare."""
    levels = {level for score in SCORES for level in score.weights}
    levels -= {level for score in KINDS for level in score.weights}
    kinds = levels.intersection(columns.text(scored, "kind").cat.categories)
    return {kind: columns.equals(scored, "kind", kind) for kind in sorted(kinds)}


def _action_faces(scored: pd.DataFrame) -> dict[str, Mask]:
    action = columns.equals(scored, "condition", "action")
    word, colour = columns.filled(scored, "word"), columns.filled(scored, "colour")
    return {
        "printed action": action & _mismatched(scored),
        "plain action": action & (word != colour),
    }


def _mismatched(scored: pd.DataFrame) -> Mask:
    agree = columns.same_text(columns.text(scored, "word"), columns.text(scored, "colour"))
    return columns.filled(scored, "word") & columns.filled(scored, "colour") & ~agree


def _rule_factors(scored: pd.DataFrame, incongruent: Mask) -> list[dict[str, Mask]]:
    word, colour = (columns.equals(scored, "rule", rule) for rule in ("word", "colour"))
    both = set(scored["variant"][word].unique()) & set(scored["variant"][colour].unique())
    if not both:
        return []
    counts = incongruent & columns.equals(scored, "variant", *both) & (word | colour)
    before = previous_trial.previous(scored)
    after_correct = previous_trial.came_after(
        before, (scored["correct"].to_numpy() == 1) & (word | colour)
    )
    switch = word != word[before]
    return [
        {"switch": counts & after_correct & switch, "repeat": counts & after_correct & ~switch},
        {"word rule": counts & word, "colour rule": counts & colour},
    ]


def rate_counts(scored: pd.DataFrame) -> pd.DataFrame:
    """For each person and rate, how often it could happen and how often it did."""
    answered = columns.filled(scored, "response")
    if "response" not in scored:
        answered = scored["correct"].to_numpy() == 0
    called = columns.numbers(scored, "called").to_numpy() == 1
    offered, chosen = _contra(scored)
    # An edition takes calls if its contra card is right, or if anyone made one.
    right = offered & (_holds_contra(scored, "expected"))
    calling = columns.equals(scored, "variant", *scored["variant"][right | called].unique())
    chances = {
        "false_alarms": (columns.equals(scored, "condition", "nogo"), answered),
        "contra_chosen": (offered, chosen),
        "contra_called": (calling & chosen, called),
        "false_calls": (calling & answered & ~chosen, called),
    }
    counts = [
        scored.loc[could, PERSON].assign(rate=name, events=did[could])
        for name, (could, did) in chances.items()
    ]
    trials = pd.concat(counts).astype({"rate": pd.CategoricalDtype(list(RATES))})
    groups = trials.groupby([*PERSON, "rate"], observed=True)["events"]
    return pd.DataFrame({"trials": groups.size(), "events": groups.sum()}).reset_index()


def _contra(scored: pd.DataFrame) -> tuple[Mask, Mask]:
    """Where the contra card was in hand, and where it was played.

    Without a die, as in the junior game and Stroop Squared, it is simply the right answer.
    """
    offered = columns.equals(scored, "condition", "contra") | _holds_contra(scored, "hand")
    offered &= columns.filled(scored, "rule") & ("response" in scored)
    offered &= ~columns.equals(scored, "kind", stroop_squared.CLASHING, stroop_squared.MATCHING)
    return offered, offered & _holds_contra(scored, "response")


def _holds_contra(scored: pd.DataFrame, name: str) -> Mask:
    """Whether a column of cards holds the command with its word and ink swapped."""
    found = np.zeros(len(scored), dtype=bool)
    texts = columns.text(scored, name)
    places = np.flatnonzero(columns.where(texts, lambda cards: ":" in cards) & _mismatched(scored))
    if len(places):
        rows = scored[["word", "colour", name]].iloc[places]
        groups = rows.groupby(["word", "colour", name], observed=True)
        keys = groups.size().index
        holds = np.array([f"{ink}:{word}" in cards.split("|") for word, ink, cards in keys])
        found[places] = holds[groups.ngroup().to_numpy()]
    return found


def rates(counts: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for (variant, name), people in counts.groupby(["variant", "rate"], observed=True):
        events, trials = people["events"], people["trials"]
        rate = clustered_rate(events.to_numpy(float), trials.to_numpy(float))
        rows.append((variant, name, trials.sum(), events.sum(), rate.value, rate.low, rate.high))
    names = ["variant", "rate", "trials", "events", "proportion", "ci_low", "ci_high"]
    return pd.DataFrame(rows, columns=names)


def named_errors(scored: pd.DataFrame) -> pd.DataFrame:
    """How often each kind of error was made, where the file has what it takes to tell."""
    wrong = scored[scored["correct"] == 0]
    names = columns.text(wrong, "error").astype("str")
    if {"word", "colour", "rule", "expected", "response"}.issubset(wrong.columns):
        # Our format's fixed columns say enough to name an error that the file does not name.
        ours = columns.filled(wrong, "rule") | columns.filled(wrong, "hand")
        unnamed = (names == "") & ours
        names[unnamed] = np.array(_judged(wrong[unnamed]), dtype=object)
    table = (
        wrong[["variant"]]
        .assign(error=names)[names != ""]
        .groupby(["variant", "error"], observed=True)
        .size()
        .reset_index(name="trials")
        .sort_values(["variant", "trials"], ascending=[True, False])
    )
    return table.assign(
        share=table["trials"] / table.groupby("variant", observed=True)["trials"].transform("sum")
    )


def _judged(wrong: pd.DataFrame) -> list[str]:
    """Each row's error by the rules. Equal rows are judged once."""
    needed = [name for name in _JUDGED_BY if name in wrong]

    @cache
    def name(*cells: str) -> str:
        # Another tool's table may have these columns, and stimuli that our rules do not know.
        with suppress(StrooplabError, StopIteration):
            return rescore(dict(zip(needed, cells, strict=True))).error or "other"
        return "other"

    return [name(*map(str, cells)) for cells in wrong[needed].to_numpy(dtype=object)]
