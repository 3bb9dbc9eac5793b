"""What an ANOVA shows and what may be wrong with it, in the words that all outputs share."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import pandas as pd

from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.core.options import DEFAULTS, Options
from strooplab.analysis.core.people import MOST_NAMED
from strooplab.analysis.core.stats import ALPHA
from strooplab.analysis.measures.design_cells import cell_name
from strooplab.analysis.models.anova import effect_name
from strooplab.analysis.models.follow_ups import MOST_CONTRASTS
from strooplab.analysis.results.factorial import ALL_VARIANTS, PAIRS, Factorial
from strooplab.text import numbers as f
from strooplab.text.english import counted, listed
from strooplab.text.option_names import option

Record = Mapping[Any, Any]
MEASURE_NAMES = {"rt_ms": "RT", "log_rt": "log RT", "error": "error rate"}
MOST_FOLLOWED = 6  # contrasts of one effect in running text
_WHY_SCALE = (
    "An effect in ms grows with the RT itself, as in the general slowing of older people, while "
    "log RT compares proportions. Say which scale you mean."
)
# By whether the effect is clear in ms, and in log RT.
_ON_THE_OTHER_SCALE = {
    (True, False): " in ms, but that is not clear in log RT",
    (False, True): " in ms, but the effect is clear in log RT",
    (True, True): " in ms, but the effect is reversed in log RT",
}


def title(result: Factorial, others: Sequence[Factorial]) -> str:
    """The analysis by name, with its study and variant as far as these tell it from the others."""
    studies = {each.design.study for each in others if each.design.planned}
    text = "Analysis asked for afterwards" if studies else "Factorial analysis"
    if result.design.planned:
        text = "Planned analysis" + f" of {result.design.study}" * (len(studies) > 1)
    several = len({each.variant for each in others if each.design is result.design}) > 1
    return text + f" in {result.variant}" * several


def label(result: Factorial, effect: str) -> str:
    return " × ".join(result.effects[effect])


def described(result: Factorial) -> str:
    """The design in a line."""
    design = result.design
    parts = [
        f"{listed(names)} {kind} participants"
        for kind, names in (("within", design.within), ("between", design.between))
        if names
    ]
    kept = [f"{name} = {' or '.join(values)}" for name, values in design.keep.items()]
    variant = f"{result.variant} " * (result.variant != ALL_VARIANTS)
    which = f"the {variant}trials with {listed(kept)}" if kept else f"all {variant}trials"
    return f"{', and '.join(parts)}, on {which}"


def term(result: Factorial, effect: str, measure: str = "rt_ms") -> Record:
    table = result.anova
    return table[(table["effect"] == effect) & (table["measure"] == measure)].to_dict("records")[0]


def is_clear(row: Record) -> bool:
    return bool(row["p_gg"] < ALPHA)


def family(result: Factorial, effect: str, depth: int, measure: str = "rt_ms") -> list[Record]:
    """The effect's contrasts that compare its first `depth` factors."""
    table, compared = result.follow_ups, effect_name(result.effects[effect][:depth])
    own = (table["effect"] == effect) & (table["compared"] == compared)
    return list(table[own & (table["measure"] == measure)].to_dict("records"))


def explaining(result: Factorial, effect: str) -> list[Record]:
    """The contrasts that say what an effect consists of: for an interaction, one level down."""
    return family(result, effect, max(len(result.effects[effect]) - 1, 1))


def _single(result: Factorial, effect: str, measure: str) -> Record | None:
    """The contrast that is the whole effect, if each of its factors has two levels."""
    rows = family(result, effect, len(result.effects[effect]), measure)
    return rows[0] if len(rows) == 1 else None


def _opposed(result: Factorial, effect: str, measure: str) -> bool:
    """Whether the effect is clear in RT and in this measure, and has opposite signs in them."""
    first, second = (_single(result, effect, name) for name in ("rt_ms", measure))
    if not (first and second):
        return False
    clear = first["p"] < ALPHA and second["p"] < ALPHA
    return bool(clear and first["difference"] * second["difference"] < 0)


def scale_conflict(result: Factorial, effect: str) -> str:
    """How RT and log RT disagree on the effect; empty if they agree."""
    ms, log = term(result, effect), term(result, effect, "log_rt")
    in_ms, in_log = f"in ms ({f.p_is(ms['p_gg'])})", f"in log RT ({f.p_is(log['p_gg'])})"
    if pd.isna(ms["p_gg"]) or pd.isna(log["p_gg"]):
        return ""
    if is_clear(ms) != is_clear(log):
        first, second = (in_ms, in_log) if is_clear(ms) else (in_log, in_ms)
        return f"significant {first} but not {second}"
    opposite = _opposed(result, effect, "log_rt")
    return f"significant {in_ms} and {in_log}, but in opposite directions" * opposite


def pooling(results: Sequence[Factorial]) -> str:
    """What the figures of a whole variant pool, where these analyses keep it apart."""
    names = [name for each in results for name in (*each.design.factors, *each.design.keep)]
    pooled = [name for name in dict.fromkeys(names) if name not in ("condition", "variant")]
    return f"all trials pooled over {listed(pooled)}" * bool(pooled)


def warnings(results: Sequence[Factorial], options: Options, trials: pd.DataFrame) -> Iterator[str]:
    """What a reader must know before relying on these analyses."""
    for result in results:
        own = chain(_left_out(result), () if result.problem else _doubts(result))
        yield from (f"{title(result, results)}: {text}" for text in own)
    planned = [each.design for each in results if each.design.planned]
    if planned and options != DEFAULTS:
        yield "The trimming and exclusions are not the defaults, and no protocol planned them."
    for asked in [each for each in results if not each.design.planned][:1]:
        mixed = {
            name: values
            for design in planned
            for name, values in design.keep.items()
            if name in trials and name not in (*asked.design.factors, "session")
            if trials[name].nunique() > len(values)
        }
        if mixed:
            yield (
                f"{title(asked, results)}: Unlike the planned one, it pools all levels of "
                f"{listed(mixed)}. For the same trials, add {option('keep', mixed)}."
            )


def omissions(results: Sequence[Factorial]) -> Iterator[str]:
    """Who and what is missing from the tables of these analyses."""
    for result in results:
        yield from (f"{title(result, results)}: {text}" for text in _left_out(result))


def _left_out(result: Factorial) -> Iterator[str]:
    if result.problem:
        yield f"No ANOVA, as {result.problem}"
    if result.cells and (dropped := result.cells.dropped):
        reasons = defaultdict(list)
        for name, reason in dropped.items():
            reasons[reason].append(name)
        cases = [f"{listed(names, MOST_NAMED)} ({why})" for why, names in reasons.items()]
        everyone = counted(len(dropped) + result.participants, "participant")
        yield f"Dropped {len(dropped):,} of {everyone}: {listed(cases, MOST_NAMED)}."


def _doubts(result: Factorial) -> Iterator[str]:
    if lone := [cell_name(group) for group, who in result.groups() if who.sum() == 1]:
        yield f"Only one participant has {'; '.join(lone[:6])}. Is that a misspelt level?"
    conflicts = {label(result, e): scale_conflict(result, e) for e in result.effects}
    if cases := [f"{name} is {text}" for name, text in conflicts.items() if text]:
        yield f"The conclusion depends on the scale: {'; '.join(cases)}. {_WHY_SCALE}"
    if traded := [label(result, e) for e in result.effects if _opposed(result, e, "error")]:
        yield (
            f"RT and errors go opposite ways in {listed(traded)}, so speed may have been traded "
            "for accuracy."
        )
    single = filter(None, (_single(result, effect, "rt_ms") for effect in result.effects))
    fragile = [
        f"{label(result, row['effect'])} ({f.p_is(row['p_welch'])}, not {f.p_value(row['p'])})"
        for row in single
        if pd.notna(row["p_welch"]) and (row["p"] < ALPHA) != (row["p_welch"] < ALPHA)
    ]
    if fragile:
        yield (
            "The ANOVA takes the groups' spreads as equal. Welch's test does not, and gives "
            f"another conclusion on RT for {listed(fragile)}."
        )


def notes(result: Factorial) -> Iterator[str]:
    """How the analysis was made, where that does not follow from its design."""
    yield from result.cells.notes if result.cells else ()
    yield from (f"Left out: {name}, where {why}" for name, why in result.passed_over.items())
    large = (family for family, small in result.families.items() if not small)
    if names := dict.fromkeys(" × ".join((*each.compared, *each.at)) for each in large):
        yield f"Follow-ups of over {MOST_CONTRASTS} contrasts are left out for {listed(names)}."
    untested = result.anova.loc[result.anova["F"].isna(), "measure"].unique()
    if len(untested):
        which = listed(MEASURE_NAMES[measure] for measure in untested)
        yield f"Some effects have no test of {which}, as they are the same for everyone."


def f_test(row: Record) -> str:
    """As APA style has it, with the corrected df where there is a correction."""
    df1, df2 = (
        str(row[name]) if row["epsilon"] == 1 else f"{row[name] * row['epsilon']:.2f}"
        for name in ("df1", "df2")
    )
    return f"F({df1}, {df2}) = {f.hundredths(row['F'])}, {f.p_is(row['p_gg'])}"


def contrast_name(row: Record) -> str:
    return f"{row['contrast']}{place(row)}"


def place(row: Record) -> str:
    return f" with {row['at']}" if row["at"] else ""


def subject(row: Record) -> str:
    """What a contrast measures, to begin a sentence."""
    (_, baseline, level), *rest = row[PAIRS]
    name = _usual_name([baseline, level]) or f"difference {level} − {baseline}"
    if len(rest) == 1:
        return "The change in the {} from {} = {} to {}".format(name, *rest[0])
    return f"The contrast {row['contrast']}" if rest else f"The {name}"


def _usual_name(levels: Sequence[str]) -> str:
    """What the second level minus the first is called, if it is one of the three effects."""
    weights = dict(zip(map(str.casefold, levels), (-1, 1), strict=False))
    names = (effect.label for effect in EFFECTS if effect.weights == weights)
    return next(names, "") if len(levels) == 2 else ""


def _sizes(rows: Sequence[Record]) -> Iterator[str]:
    sizes = defaultdict(list)
    for row in rows:
        span = f.interval(row["ci_low"], row["ci_high"], 0)
        interval = f" (95% CI {span[1:-1].replace(', ', ' to ')})" * (span != f.MISSING)
        sizes[subject(row)].append(f"{f.number(row['difference'])} ms{interval}{place(row)}")
    return (f"{name} was {', and '.join(own)}." for name, own in sizes.items())


def conclusion(result: Factorial) -> tuple[str, str]:
    """A plain sentence on the design's headline effect, and the figures behind it."""
    if result.problem:
        kind = "planned analysis" if result.design.planned else "analysis"
        return f"The {kind} cannot be run on these data.", f"That is because {result.problem}"
    top = result.headline
    ms, log = term(result, top), term(result, top, "log_rt")
    if pd.isna(ms["F"]):
        return "The effect is the same for everyone, so it has no test.", ""
    claim = _claim(result, top, is_clear(ms))
    if scale_conflict(result, top):
        claim += _ON_THE_OTHER_SCALE[is_clear(ms), is_clear(log)]
    rows = explaining(result, top)
    detail = list(_sizes(rows)) if len(rows) <= 4 else []
    people = counted(result.participants, "participant")
    detail.append(f"For {label(result, top)} in {people}, {f_test(ms)}.")
    if others := [
        label(result, e) for e in result.effects if e != top and is_clear(term(result, e))
    ]:
        detail.append(f"{'Also clear' if is_clear(ms) else 'Clear'} in RT: {listed(others, 14)}.")
    # Where the highest effect is not clear, the highest one that is says what was found.
    found = [e for e in result.effects if is_clear(term(result, e))]
    if found and not is_clear(ms) and len(rows := explaining(result, found[-1])) <= 4:
        detail += _sizes(rows)
    return f"{claim}.", " ".join(detail)


def _claim(result: Factorial, effect: str, clear: bool) -> str:
    first, *rest = result.effects[effect]
    levels = result.levels[first]
    if rest:
        what = f"The {_usual_name(levels) or f'effect of {first}'}"
        on = rest[0] if len(rest) == 1 else f"the combination of {listed(rest)}"
        return f"{what} {'clearly depended' if clear else 'did not clearly depend'} on {on}"
    if row := _single(result, effect, "rt_ms"):
        way = "slower" if row["difference"] >= 0 else "faster"
        size = f"{f.number(abs(row['difference']))} ms {way}"
        chance = "" if clear else ", which could be chance"
        return f"Answers were {size} with {first} = {levels[1]} than with {levels[0]}{chance}"
    return f"RT {'clearly depended' if clear else 'did not clearly depend'} on {first}"
