"""Whatever is done to a folder, in any order, nobody is counted twice, lost, or back."""

from collections import Counter
from random import Random

import pytest

from strooplab.app.study.sessions import list_sessions
from strooplab.data.readers import read
from strooplab.errors import StrooplabError
from strooplab.experiments.design.study import load_study
from support import folder_steps as steps
from support.published import collected, person

pytestmark = steps.needs_fork
TRIALS, STEPS, HANDED_IN = 6, 60, "quick"  # the last is the study of the frozen result
# One code is in all three studies, and is another person in each.
CODES = {name: person(name) for name in ("P001", "Ann", "Ben", "Cleo", "Dev", "Eli")}
PROTOCOLS = {"keys": 'counterbalance = ["keys"]\nsessions = 2', "groups": 'groups = ["a", "b"]'}


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("protocols")
    collected(folder, CODES["Ann"])  # so that no fork has to import anything
    for name, top in PROTOCOLS.items():
        part = f'[[part]]\nvariant = "stroop"\ntrials = {TRIALS}\npractice = 0'
        (folder / f"{name}.toml").write_text(f"{top}\n{part}")
    return [load_study(str(folder / f"{name}.toml")) for name in PROTOCOLS]


class Told:
    """What the users have been told so far. It is kept apart from the store that it checks."""

    def __init__(self):
        self.rows, self.aside = {}, {}  # by session
        self.handed_in, self.left = set(), set()  # each a participant and a study
        self.leaving = {}  # who may have left, with the sessions that they had by then

    def expect(self, step, values):
        if step is steps.leave:
            self.leaving.setdefault(values, {key for key in self.rows if key[::2] == values})
        elif step in (steps.set_aside, steps.restore):
            self.aside.pop(values[0].recorded.id, None)

    def hear(self, said):
        if "rows" in said:
            self.rows[tuple(said["session"])] = said["rows"]
        elif "aside" in said:
            self.aside[tuple(said["session"])] = said["aside"]
        elif "left" in said:
            self.left.add(tuple(said["left"]))
        else:
            self.handed_in.update((name, HANDED_IN) for name in said["collected"])


def any_step(rng, studies, listed):
    stopped = [each.path for each in listed if each.record.finished is False]
    people = [(each.participant, each.record.study) for each in listed if each.record.study]
    name, trials = rng.choice([None, None, "P001", "P002", "Zoe"]), rng.choice([2, TRIALS, TRIALS])
    choices = [
        *[(steps.start, (rng.choice(studies), name, trials))] * 3,
        (steps.collect, (dict(rng.sample(sorted(CODES.items()), 2)),)),
    ]
    if stopped:
        choices.append((steps.resume, (rng.choice(stopped), trials)))
    if people:
        session = (rng.choice(listed),)
        choices += [(steps.set_aside, session), (steps.restore, session)]
        choices.append((steps.leave, rng.choice(people)))
    return (*rng.choice(choices), rng.choice([None, None, rng.randrange(14)]))


def check_list(folder, told):
    listed = list_sessions(folder).sessions
    by_id = {each.recorded.id: each for each in listed}
    people = Counter(key[::2] for key in by_id)
    assert len(by_id) == len(listed)
    assert {who for who, study in people if study == HANDED_IN} <= set(CODES)
    assert all(count == 1 for (_, study), count in people.items() if study == HANDED_IN)
    given = [each.recorded.id[::2] for each in listed if each.record.code_given_out]
    assert len(given) == len(set(given))

    assert told.handed_in - set(told.leaving) <= set(people)
    for key, rows in told.rows.items():
        if key[::2] not in told.leaving:
            assert len(by_id[key].path.read_text().splitlines()) > rows
    for key in told.aside.keys() & by_id.keys():
        assert (by_id[key].standing == "set-aside") == told.aside[key]

    assert not told.left & set(people)
    for earlier in told.leaving.values():
        assert len({key in by_id for key in earlier}) <= 1
    return listed


def check_analysis(folder, listed):
    lines = {each.recorded.id: len(each.path.read_text().splitlines()) for each in listed}
    due = {
        each.recorded.id[:2]: lines[each.recorded.id] - 1
        for each in listed
        if each.counts and lines[each.recorded.id] > 1
    }
    try:
        trials = read([folder]).trials
    except StrooplabError:
        assert not due
        return
    assert set(zip(trials["participant"], trials["session"], strict=True)) == set(due)
    assert not trials.duplicated(["participant", "session", "phase", "trial"]).any()


@pytest.mark.parametrize("seed", range(4))
def test_nobody_is_ever_counted_twice_lost_or_back(tmp_path, studies, seed):
    rng, told, folder, listed, ends = Random(seed), Told(), tmp_path / "data", (), Counter()
    folder.mkdir()
    for turn in range(STEPS):
        chosen = [any_step(rng, studies, listed) for _ in range(rng.choice([1, 2]))]
        for step, values, _ in chosen:
            told.expect(step, values)
        confirmed, codes = steps.at_once(folder, *chosen)
        ends.update(codes)
        decided = [v[0].recorded.id for s, v, _ in chosen if s in (steps.set_aside, steps.restore)]
        for said in confirmed:
            if "aside" not in said or len(set(decided)) == len(decided):
                told.hear(said)
        listed = check_list(folder, told)
        if turn % 10 == 9:
            check_analysis(folder, listed)
    assert set(ends) == {0, steps.KILLED}
    assert told.rows and told.handed_in and told.leaving

    # Each withdrawal can be finished, and then nothing that was theirs is left.
    for who, study in told.leaving:
        assert steps.at_once(folder, (steps.leave, (who, study)))[0] == [{"left": [who, study]}]
        assert not [p for p in folder.iterdir() if p.name.lstrip(".").startswith(f"{who}_{study}_")]
    collected(folder, *CODES.values())
    told.left = set(told.leaving)
    check_analysis(folder, check_list(folder, told))
