"""A methods paragraph, from the data and from the protocol saved beside them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import pandas as pd

from strooplab import __version__
from strooplab.analysis.core import columns, trimming
from strooplab.analysis.core.columns import SESSION
from strooplab.analysis.core.labels import SIMULATED_NOTE
from strooplab.analysis.core.setups import shown_words
from strooplab.analysis.core.short_runs import SHORT_RUN
from strooplab.analysis.core.trimming import TRIMMED
from strooplab.analysis.presentation.sentences import anova_findings
from strooplab.analysis.presentation.sentences.phrases import remarked, span
from strooplab.analysis.presentation.sentences.procedure import Taken, procedure
from strooplab.analysis.results.factorial import Factorial
from strooplab.analysis.results.summary import Summary
from strooplab.store.record import SessionRecord
from strooplab.store.row import BODY
from strooplab.text import numbers as f
from strooplab.text.messages import Message, joined, listed, message

_Lines = Iterator[Message]


def methods(summary: Summary) -> list[Message]:
    """Paragraphs on the sample, the procedure if it is known, and the analysis."""
    if not summary.variants:
        return []
    analysis = [*_selection(summary), *_trimming(summary), *tests(summary), *_reliability(summary)]
    analysis.append(message("paper.methods.software", version=__version__))
    paragraphs = ([*_sample(summary)], procedure(_sessions(summary)), analysis)
    return [joined(sentences) for sentences in paragraphs if sentences]


def _sessions(summary: Summary) -> Iterator[Taken]:
    """For each participant's session that counts, its record, which may be empty.

    A game's file is shared by its players, and only its rows tell which words they saw.
    """
    scored = summary.scored
    number = scored["file"].cat.codes
    words = shown_words(scored, number.to_numpy())
    sessions = scored[["participant", "session", "file"]].assign(number=number)
    for row in sessions.drop_duplicates(["participant", "session"]).to_dict("records"):
        record = summary.reading.records.get(row["file"]) or SessionRecord()
        yield Taken(record, row["participant"], words[row["number"]])


def _sample(summary: Summary) -> _Lines:
    if summary.simulated:
        yield SIMULATED_NOTE
    people = summary.sessions.groupby("participant", observed=True).size()
    key = "paper.sample.one_session" if people.max() == 1 else "paper.sample.sessions"
    yield message(key, n=len(people), sessions=_range_of(people))
    per_session = summary.session_cells.groupby(SESSION, observed=True)["trials"].sum()
    designs: dict[tuple[object, Message], list[object]] = defaultdict(list)
    for variant, rows in summary.conditions.groupby("variant", observed=True):
        shares = zip(rows["trials"] / rows["trials"].sum(), rows["condition"], strict=True)
        mix = joined(
            (message("paper.sample.share", share=round(s, 2), condition=c) for s, c in shares), ", "
        )
        designs[_range_of(per_session.loc[variant]), mix].append(variant)
    for (trials, mix), variants in designs.items():
        yield message("paper.sample.trials", variants=listed(variants, 12), n=trials, mix=mix)
    if inputs := sorted(set(columns.text(summary.scored, "input").unique()) - {"", BODY}):
        yield message("paper.sample.inputs", inputs=listed(inputs))


def _range_of(counts: pd.Series) -> object:
    return counts.min() if counts.nunique() == 1 else span(counts.min(), counts.max())


def _selection(summary: Summary) -> _Lines:
    marked, count = summary.marked, summary.steps.groupby("status", observed=False)["trials"].sum()
    if kinds := [kind for kind in ("practice", "bot", "unsure", "fault") if count[kind]]:
        trials = listed(message(f"paper.left_out.{kind}", n=count[kind]) for kind in kinds)
        yield message("paper.selection.trials", trials=trials)
    if len(excluded := marked[columns.equals(marked, "status", "excluded")]):
        found = {reason for doubt in excluded["doubt"].unique() for reason in doubt.split("; ")}
        why = trimming.reasons_in("; ".join(sorted(found)), summary.options)
        key = "paper.selection.flagged" if any(found) else "paper.selection.excluded"
        yield message(key, n=excluded["participant"].nunique(), why=why)
    if any(record.lesson for record in summary.reading.records.values()):
        yield message("paper.selection.in_class")
    elif not len(excluded) and not count[SHORT_RUN] and not summary.reading.left_out:
        yield message("paper.selection.nobody")
    if aside := len(summary.reading.left_out):
        yield message("paper.selection.set_aside", n=aside)
    if count[SHORT_RUN]:
        short = marked.loc[columns.equals(marked, "status", SHORT_RUN), SESSION]
        yield message("paper.selection.short", n=len(short.drop_duplicates()))


def _trimming(summary: Summary) -> _Lines:
    count = summary.steps.groupby("status", observed=False)["trials"].sum()
    yield message("paper.trimming.accuracy")
    if count["page-hidden"]:
        yield message("paper.trimming.hidden", n=count["page-hidden"])
    if count[[*TRIMMED, "kept"]].any():
        yield trimmed(summary)
        yield message("paper.trimming.averaged")
    if unlike := dict.fromkeys(setup.variant for setup in summary.setups):
        yield message("paper.trimming.setups", variants=listed(unlike, 12))


def trimmed(summary: Summary) -> Message:
    """The trimming rule, and how many RTs it removed."""
    count = summary.steps.groupby("status", observed=False)["trials"].sum()
    removed = count[list(TRIMMED)].sum()
    share = f.percent(removed / max(removed + count["kept"], 1))
    key = "paper.trimming.rule" if summary.options.trim == "none" else "paper.trimming.removed"
    return message(key, rule=summary.trimming_rule, n=removed, share=share)


def tests(summary: Summary) -> _Lines:
    each = (_anova(own, bool(summary.planned)) for own in summary.factorials)
    yield from dict.fromkeys(chain.from_iterable(each))
    people, asked, found = summary.effects["participants"], summary.asked, summary.true_effects
    tables = [summary.effects, *(each.follow_ups for each in summary.factorials)]
    of_group = any((each["participants"] > 1).any() for each in tables if len(each))
    between = any(each.design.between for each in summary.factorials)
    traits = found.correlations.query("between == 'column'")["versus"].unique()
    used = {
        "paired": (people > 1).any(),
        "alone": (people == 1).any(),
        "variants": len(summary.comparisons),
        "order": len(summary.order_effects),
        "bayes": of_group,
        "equivalence": of_group and asked.equivalence,
        "ranks_of_groups" if between else "ranks": of_group and asked.ranks,
        "true_effects": len(found.effects),
        "true_correlations": len(found.correlations),
        "traits": len(traits),
    }
    for name in filter(used.get, used):
        yield message(f"paper.tests.{name}", margin=asked.equivalence, traits=listed(traits, 30))


def _anova(result: Factorial, beside_a_plan: bool) -> _Lines:
    if result.problem or not result.cells:
        return
    design = result.design
    kind = "between" if not design.within else "mixed" if design.between else "within"
    yield message(
        "paper.design.planned" if design.planned else "paper.design.asked",
        shape=" × ".join(f"{len(result.levels[name])} ({name})" for name in design.factors),
        kind=message(f"paper.anova_kind.{kind}"),
        design=anova_findings.described(result),
    )
    if beside_a_plan and not design.planned:
        yield message("paper.design.unplanned")
    if design.between:
        sizes = (remarked(own.sum(), ", ".join(group.values())) for group, own in result.groups())
        yield message("paper.design.groups", sizes=listed(sizes, 12))
    if dropped := len(result.cells.dropped):
        yield message("paper.design.dropped", n=dropped)
    if any(len(result.levels[name]) > 2 for name in design.within):
        yield message("paper.design.sphericity")
    yield message("paper.design.follow_ups")


def _reliability(summary: Summary) -> _Lines:
    reliability = pd.concat(each.reliability for each in summary.with_setups)
    if (splits := reliability["splits"].max()) > 0:
        yield message("paper.reliability.split_half", n=splits)
    if reliability["retest_icc"].notna().any():
        yield message(
            "paper.reliability.retest_in_setup" if summary.setups else "paper.reliability.retest"
        )
