"""A design's analysis for a paper: its sentences for the methods and for the results."""

from collections.abc import Iterator

import pandas as pd

from strooplab.analysis.core.stats import ALPHA
from strooplab.analysis.presentation.further_text import bayes
from strooplab.analysis.presentation.page import Record
from strooplab.analysis.results import factorial_words as words
from strooplab.analysis.results.factorial import Factorial
from strooplab.text import numbers as f
from strooplab.text.english import counted, listed


def methods(result: Factorial, beside_a_plan: bool) -> Iterator[str]:
    if result.problem or not result.cells:
        return
    design = result.design
    shape = " × ".join(f"{len(result.levels[name])} ({name})" for name in design.factors)
    kind = "mixed" if design.between else "repeated-measures"
    kind = kind if design.within else "between-participants"
    start = "As the protocol specified, each" if design.planned else "Each"
    yield (
        f"{start} participant’s mean RT, mean log RT and error rate went into a {shape} "
        f"{kind} ANOVA, with {words.described(result)}."
    )
    if beside_a_plan and not design.planned:
        yield "That analysis was not planned in the protocol."
    if design.between:
        sizes = [f"{own.sum()} ({', '.join(group.values())})" for group, own in result.groups()]
        yield f"The groups had {listed(sizes, 12)} participants. Sums of squares were of type III."
    if dropped := len(result.cells.dropped):
        yield f"We left out {counted(dropped, 'participant')} without data in every cell."
    if any(len(result.levels[name]) > 2 for name in design.within):
        yield "Degrees of freedom were corrected after Greenhouse and Geisser."
    yield "Follow-up contrasts had Holm’s correction within each family, and uncorrected intervals."


def results(result: Factorial) -> Iterator[str]:
    """Every effect on RT with the follow-ups of the significant ones, then log RT and errors."""
    if result.problem:
        return
    for effect in result.effects:
        row = words.term(result, effect)
        yield f"For RT, {_verdict(result, row)}."
        followed = words.explaining(result, effect)
        if words.is_clear(row) and 0 < len(followed) <= words.MOST_FOLLOWED:
            yield from (_contrast(each, len(followed) > 1) for each in followed)
    conflicts = [effect for effect in result.effects if words.scale_conflict(result, effect)]
    for effect in conflicts:
        row = words.term(result, effect, "log_rt")
        both = words.is_clear(row) and words.is_clear(words.term(result, effect))
        yield (
            f"For log RT, {_verdict(result, row)}{', but in the opposite direction' * both}, so "
            "this conclusion depends on the scale."
        )
    if len(conflicts) < len(result.effects):
        yield f"Log RT gave the same conclusions{' otherwise' * bool(conflicts)}."
    errors = [words.term(result, effect, "error") for effect in result.effects]
    clear = list(filter(words.is_clear, errors))
    yield from (f"For the error rate, {_verdict(result, row)}." for row in clear)
    if len(clear) < len(errors):
        yield f"No {'other ' * bool(clear)}effect on the error rate was significant."


def _verdict(result: Factorial, row: Record) -> str:
    name, factors = words.label(result, row["effect"]), result.effects[row["effect"]]
    subject = f"the {name} interaction" if factors[1:] else f"the main effect of {name}"
    if pd.isna(row["F"]):
        return f"{subject} could not be tested"
    sizes = f"ηG² = {f.coefficient(row['ges'], 3)}, ηp² = {f.coefficient(row['pes'], 3)}"
    verdict = "significant" if words.is_clear(row) else "not significant"
    return f"{subject} was {verdict}, {words.f_test(row)}, {sizes}"


def _contrast(row: Record, corrected: bool) -> str:
    start = f"{words.subject(row)}{words.place(row)} was {f.tenths(row['difference'])} ms"
    if pd.isna(row["p"]):
        return f"{start}, and could not be tested."
    return (
        f"{start}{'' if row['p_holm'] < ALPHA else ' and not significant'}, "
        f"95% CI {f.interval(row['ci_low'], row['ci_high'])}, "
        f"t({f.degrees(row['df'])}) = {f.hundredths(row['t'])}, "
        f"{'Holm-corrected ' * corrected}{f.p_is(row['p_holm'])}{bayes(row)}."
    )
