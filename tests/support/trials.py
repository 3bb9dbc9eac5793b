"""Trial tables with known answers, for tests of the analysis."""

from dataclasses import asdict
from random import Random

import numpy as np
import pandas as pd

from strooplab.data.readers import Reading, normalise
from strooplab.experiments.design.study import load_study
from strooplab.experiments.simulation.people import Population
from strooplab.experiments.simulation.sessions import simulate
from strooplab.rules.confusion import Confusion
from strooplab.rules.meschugge import Meschugge
from strooplab.rules.stroop import Stroop
from strooplab.store.row import COLUMNS, Row

GAMES = {
    "stroop": Stroop(),
    "confusion-pro": Confusion(professional=True),
    "meschugge-1988": Meschugge(edition=1988),
}


def written(*trials, **shared):
    """A table from (condition, correct, rt_ms) or (condition, correct, rt_ms, other columns)."""
    rows = [
        {"participant": "a", "condition": condition, "correct": correct, "rt_ms": rt}
        | shared
        | (more[0] if more else {})
        for condition, correct, rt, *more in trials
    ]
    return pd.DataFrame(rows)


def study(people=12, trials=30, effect=60, *, true_sd=25, sessions=1, variant="stroop", seed=0):
    """Skewed RTs, `trials` in each of three conditions. Incongruent ones are `effect` ms slower."""
    rng = np.random.default_rng(seed)
    shape = (people, sessions, 3 * trials)
    condition = rng.permuted(np.broadcast_to(np.arange(3 * trials) % 3, shape), axis=2)
    own_effect = rng.normal(effect, true_sd, (people, 1, 1))
    rt = rng.normal(520, 50, (people, 1, 1)) + rng.normal(0, 40, shape)
    rt += rng.exponential(110, shape) + own_effect * (condition == 2)
    person, session, trial = np.indices(shape).reshape(3, -1)
    return pd.DataFrame(
        {
            "participant": _named(person, [f"p{i + 1}" for i in range(people)]),
            "session": _named(session, [str(i + 1) for i in range(sessions)]),
            "variant": variant,
            "trial": trial + 1,
            "condition": _named(condition.ravel(), ["congruent", "neutral", "incongruent"]),
            "correct": (rng.random(shape) > 0.03 + 0.04 * (condition == 2)).ravel().astype(int),
            "rt_ms": rt.ravel(),
        }
    )


def _named(codes, names):
    return pd.Categorical.from_codes(codes, names)


def played(people=1, trials=48, games=GAMES, seed=0, **shared):
    """Rows of format 1, judged by the real rules, from players who sometimes answer at random."""
    rng = Random(seed)
    rows = []
    for variant, game in games.items():
        cells = game.cells()
        by_condition = {c: [cell for cell in cells if cell.condition == c] for c in game.shares()}
        deck = [c for c, share in game.shares().items() for _ in range(round(share))]
        for person in range(people):
            conditions = (deck * trials)[:trials]
            rng.shuffle(conditions)
            for trial, condition in enumerate(conditions, 1):
                stimulus = game.deal(rng.choice(by_condition[condition]), rng)
                fields = {
                    "participant": f"p{person + 1}",
                    "session": "2026-03-01T09:00:00+01:00",
                    "variant": variant,
                    "phase": "test",
                    "block": 1,
                    "trial": trial,
                    "source": "simulated",
                    "input": "keyboard",
                    "timestamp": "psychtoolbox",
                    "planned_onset_ms": 2000.0 * trial,
                    "onset_ms": 2000.0 * trial + rng.expovariate(1),
                    "dropped_frames": 0,
                }
                rows.append(Row(**fields | _answer(game, stimulus, rng) | shared))
    return rows


def _answer(game, stimulus, rng):
    expected, condition = game.expected(stimulus), game.condition(stimulus)
    response = rng.choice(game.offered(stimulus) if rng.random() < 0.1 else expected or [""])
    called = game.may_call(stimulus, response) and rng.random() < 0.6
    verdict = game.judge(stimulus, response, called)
    rt = rng.gauss(600, 50) + rng.expovariate(1 / 120) + 80 * (condition == "incongruent")
    return {name: value for name, value in asdict(stimulus).items() if name in COLUMNS} | {
        "hand": "|".join(map(str, stimulus.hand)),
        "condition": condition,
        "expected": "|".join(expected),
        "response": response,
        "called": called,
        "correct": verdict.correct,
        "rt_ms": round(rt, 3) if response else None,
        "game": game.name,
        "kind": verdict.kind,
        "error": verdict.error,
    }


def frame_of(rows):
    return pd.DataFrame([[getattr(row, name) for name in COLUMNS] for row in rows], columns=COLUMNS)


# How to read and trim the files of Hedge, Powell and Sumner (2018), Study 1.
HEDGE_FLAGS = [
    *("--header", "block,trial,unused,condition,correct,rt"),
    *("--level", "congruent=0", "--level", "neutral=1", "--level", "incongruent=2"),
    *("--name-pattern", "Study1_P{participant}Stroop{session}"),
    *("--trim", "mad", "--min-rt", "100"),
]


def simulated(target, people, settings=None, *, seed=1, **keys):
    """The sessions of `strooplab simulate`, without their files."""
    return list(simulate(load_study(target, keys, settings), people, seed, Population()))


def reading_of(sessions):
    """As if each session's rows and JSON had been read from files."""
    frames = [frame_of(each.rows).assign(file=str(i)) for i, each in enumerate(sessions)]
    records = {str(i): each.record for i, each in enumerate(sessions) if each.record}
    return Reading(normalise(pd.concat(frames)), (), (), records)
