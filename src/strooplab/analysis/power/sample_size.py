"""How many participants and trials a study needs.

A person's measured effect varies by true_sd² + 2 × trial_sd² / trials, with `trials` in each of
the two conditions. Power follows from the noncentral t distribution.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from scipy import special

from strooplab.analysis.core.contrasts import EFFECTS
from strooplab.analysis.measures.games import LABELS
from strooplab.analysis.presentation.sentences import caveats
from strooplab.analysis.results.summary import Summary
from strooplab.errors import failure, nearest
from strooplab.text.messages import Option, joined, listed, message

MOST = 1_000_000  # participants or trials; beyond it, a goal counts as out of reach
GROUP = 24  # participants, where no number is given
# As shares of the mean RT, from the Stroop data of von Bastian and colleagues: the SD between
# trials, between people's true effects, and between people's mean RTs.
TRIAL_SD, TRUE_SD, PERSON_SD = 0.27, 0.03, 0.13
USABLE = 0.95  # of the trials, after errors and trimming


def power(dz: float, participants: int, alpha: float) -> float:
    """The power of a two-sided paired t test."""
    df, shift = participants - 1, abs(dz) * math.sqrt(participants)
    critical = float(special.stdtrit(df, 1 - alpha / 2))
    # t² is a noncentral F, which covers both tails at once. It gives NaN far out in the tail.
    missed = float(special.ncfdtr(1, df, shift**2, critical**2))
    return 1.0 if math.isnan(missed) else 1 - missed


def fewest(enough: Callable[[int], bool], least: int) -> int | None:
    counts = range(least, MOST + 1)
    place = bisect_left(counts, True, key=enough)
    return counts[place] if place < len(counts) else None


def participants_needed(dz: float, goal: float, alpha: float) -> int | None:
    return fewest(lambda n: power(dz, n, alpha) >= goal, 2)


@dataclass(frozen=True)
class Noise:
    true_sd_ms: float  # of people's true effects
    trial_sd_ms: float  # of one person's RTs within a condition

    def effect_sd(self, trials: float) -> float:
        return math.sqrt(self.true_sd_ms**2 + 2 * self.trial_sd_ms**2 / trials)

    def reliability(self, trials: int) -> float:
        return (self.true_sd_ms / self.effect_sd(trials)) ** 2

    def trials_for_reliability(self, goal: float) -> int | None:
        return fewest(lambda trials: self.reliability(trials) >= goal - 1e-12, 1)

    def trials_for_power(
        self, effect_ms: float, participants: int, goal: float, alpha: float
    ) -> int | None:
        return fewest(
            lambda n: power(effect_ms / self.effect_sd(n), participants, alpha) >= goal, 1
        )


@dataclass(frozen=True)
class Pilot:
    variant: str
    effect: str
    participants: int
    trials: int
    effect_ms: float
    cautious_effect_ms: float | None  # the end of its 60% interval that is nearer to zero
    true_sd_ms: float | None  # None with one participant, and 0 if noise can explain all spread
    true_sd_ci95_ms: tuple[float, float] | None
    trial_sd_ms: float
    simulated: bool


def pilot(summary: Summary, variant: str | None, effect: str | None) -> Pilot:
    """Split the spread of a pilot's effects into real differences and trial noise."""
    variant = _variant(summary, variant)
    effect = effect or summary.headline[variant]
    own = summary.person_effects
    own = own[(own["variant"] == variant) & (own["effect"] == effect)].dropna(subset=["ms", "se"])
    if not (own["se"] > 0).any():
        raise failure("power.few_rts", effect=LABELS[effect], variant=variant)
    (levels,) = (list(each.weights) for each in EFFECTS if each.name == effect)
    cells = summary.person_cells
    cells = cells[(cells["variant"] == variant) & cells["level"].isin(levels)]
    cells = cells[cells["participant"].isin(own["participant"])]
    # Trials as run, not as kept, so that the plan allows for errors and trimming.
    trials = 1 / (1 / cells["trials"]).mean()
    noise, people, mean = (own["se"] ** 2).mean(), len(own), float(own["ms"].mean())
    true_sd = cautious = true_sd_range = None
    if people > 1:
        spread = float(own["ms"].std())
        true_sd = math.sqrt(max(spread**2 - noise, 0))
        noise_df = (own["se"] ** 2).sum() ** 2 / (own["se"] ** 4 / own["df"]).sum()
        true_sd_range = true_sd_interval(spread**2, people - 1, noise, noise_df)
        margin = float(special.stdtrit(people - 1, 0.8)) * spread / math.sqrt(people)
        cautious = math.copysign(max(abs(mean) - margin, 0), mean)
    return Pilot(
        variant=variant,
        effect=effect,
        participants=people,
        trials=round(trials),
        effect_ms=mean,
        cautious_effect_ms=cautious,
        true_sd_ms=true_sd,
        true_sd_ci95_ms=true_sd_range,
        trial_sd_ms=math.sqrt(noise * trials / 2),
        simulated=variant in set(summary.simulated_people["variant"]),
    )


def true_sd_interval(
    variance: float, df: float, noise: float, noise_df: float
) -> tuple[float, float]:
    """The 95% interval of the true SD, from the variance of measured effects and their noise.

    The ratio of the two follows an F distribution. The upper limit takes into account that the
    true variance is not negative, so it stays above zero where people agree better than chance.
    """
    ratio = variance / noise
    low = ratio / special.fdtri(df, noise_df, 0.975)
    possible = special.fdtr(df, noise_df, ratio)
    high = 0.025 ** (-2 / df)  # the limit as the ratio nears zero
    if possible > 1e-100:
        high = ratio / special.fdtri(df, noise_df, 0.025 * possible)
    return math.sqrt(noise * max(low - 1, 0)), math.sqrt(noise * (high - 1))


def _variant(summary: Summary, name: str | None) -> str:
    known = list(summary.headline)
    if not known:
        reasons = joined([*caveats.gaps(summary), *caveats.warnings(summary)])
        raise failure("power.no_effect", reasons=reasons)
    if name is None and len(known) > 1:
        raise failure(
            "power.several_variants",
            message("power.choose_variant", option=Option("variant")),
            known=listed(known, 12),
        )
    if name is not None and name not in known:
        raise failure("power.no_such_effect", nearest(name, known), name=name)
    return name or known[0]
