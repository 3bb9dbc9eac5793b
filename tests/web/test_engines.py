"""The pupil's page, the game's page and a published page, each to its result in each engine.

The player reads the ink off the screen's pixels, waits, and answers with a real key or click. That
wait is what each logged RT is compared with.
"""

import time
from itertools import cycle
from statistics import median

import pytest

from strooplab.experiments.design.study import load_study
from strooplab.rules.base import Stimulus
from strooplab.rules.meschugge import Meschugge
from strooplab.stimuli.palette import load_palette
from support.browser import place_of
from support.classroom import protocol_file, served, until
from support.phone_table import phone_table
from support.published import collected, hosted, published, rows_of

INKS = {tuple(bytes.fromhex(shade[1:])): ink for ink, shade in load_palette("standard").items()}
# Firefox's window cannot be narrower than this upright one.
LAPTOP, SIDEWAYS, UPRIGHT = (1000, 640), (667, 320), (500, 800)
WAITS_S = (0.2, 0.45, 0.3)

LOOK = """
  const stage = document.querySelector(".stage");
  const { name = "", width = 0, height = 0, targets = [] } = stage.scene ?? {};
  return { name, width, height, targets, text: stage.textContent };
"""


class Person:
    def __init__(self, engine):
        self.engine, self.waited_ms, self._waits = engine, [], cycle(WAITS_S)

    def sees(self, name, text=""):
        def found():
            scene = self.engine.run(LOOK)
            fits = (scene["height"] > scene["width"]) == (self.engine.size == UPRIGHT)
            return scene["name"] == name and text in scene["text"] and fits and scene

        return until(found, 30)

    def press(self, scene, answer):
        """Returns when the key or the button went down."""
        target = next(each for each in scene["targets"] if each["answer"] == answer)
        if self.engine.size == LAPTOP:
            return self.engine.key(target["key"])
        return self.engine.click(*place_of(target, scene, *self.engine.size))

    def passes(self, *names):
        for name in names:
            self.press(self.sees(name), "continue")

    def ink(self, scene):
        """The ink that shows above the scene's answers, in exactly its shade."""
        top = {"x": 0, "y": min(each["y"] - each["height"] / 2 for each in scene["targets"])}
        _, y = place_of(top, scene, *self.engine.size)
        part = self.engine.image().crop((0, 0, self.engine.size[0], y - 2))
        found = [INKS[rgb] for count, rgb in part.getcolors(10**6) if rgb in INKS and count > 30]
        return found[0] if found else None

    def answers(self, choose):
        """Answer the next stimulus with the presses that `choose` gives for its ink."""
        scene = self.sees("before")
        until(lambda: not self.ink(scene), 30)
        ink, seen = until(lambda: self.ink(scene), 30, 0.002), time.perf_counter()
        time.sleep(next(self._waits))
        first, *others = choose(ink)
        self.waited_ms.append((self.press(scene, first) - seen) * 1000)
        for answer in others:
            self.press(scene, answer)
        return first

    def check_times(self, rows):
        lags = [float(row["rt_ms"]) - ms for row, ms in zip(rows, self.waited_ms, strict=True)]
        print(f"{self.engine.name}: logged minus true RT, ms:", *(f"{lag:.0f}" for lag in lags))
        # A page stamps its onset before the pixels change, so no RT can be shorter than the wait.
        # The upper limit leaves room for a busy machine, and is still below the shortest wait.
        assert min(lags) > -5 and median(lags) < 180
        assert {row["timestamp"] for row in rows} == {"browser-event"}
        assert not any("recoloured" in row["flags"] for row in rows)
        assert self.engine.errors() == []


def right(ink):
    return [ink]


@pytest.mark.parametrize(("size", "device"), [(LAPTOP, "keyboard"), (SIDEWAYS, "mouse")])
def test_a_pupil_from_consent_to_the_classs_result(engine, tmp_path, size, device):
    top = 'consent = "May we?"\nquestions = ["handedness"]\ntrials = 6\npractice = 1'
    protocol = protocol_file(tmp_path, top, part="fixation_ms = 600")
    with served(load_study(str(protocol)), tmp_path / "out") as class_:
        engine.open(class_.join, *size)
        person = Person(engine)
        for text in ("May we?", "Do you agree"):
            person.press(person.sees("consent", text), "continue")
        person.press(person.sees("question"), "1")
        person.passes("welcome", "instruction", "block")
        given = [person.answers(lambda ink: ["blue" if ink == "red" else "red"])]
        person.passes("correction", "block")
        given += [person.answers(right) for _ in range(3)]

        # A reload takes up the same session, here on a phone that is now upright.
        (pupil,) = class_.room.roster.runs
        until(lambda: pupil.stored == 4)
        assert engine.errors() == []
        engine.open(class_.join, *(size if size == LAPTOP else UPRIGHT))
        person.passes("instruction", "block")
        given += [person.answers(right) for _ in range(3)]
        person.sees("closing", "100% right")

        rows = class_.rows(pupil.name)
        assert [row["response"] for row in rows] == given
        assert [row["correct"] for row in rows] == ["0"] + ["1"] * 6
        assert {row["input"] for row in rows} == {device}
        assert class_.facts(pupil.name)["answers"] == {"handedness": "right"}
        person.check_times(rows)
        class_.results()
        until(lambda: "appears here" not in person.sees("closing")["text"])

        engine.open(class_.projector, *LAPTOP)
        until(lambda: "1 joined · 1 finished" in engine.run("return document.body.innerText"))
        assert engine.errors() == []


def test_a_game_from_the_seat_to_the_winner(engine, tmp_path):
    hand = Meschugge().cards()
    commands = [Stimulus("red", ink, "colour", hand=hand) for ink in ("blue", "green", "yellow")]
    protocol = {"deadline_ms": 30_000, "fixation_ms": 600, "call_ms": 500}
    with phone_table("meschugge-1988", tmp_path, phones=1, bots=1, protocol=protocol) as game:
        engine.open(game.url, *SIDEWAYS)
        person = Person(engine)
        person.sees("seated", "You are Fox")
        game.start(1, commands)
        person.answers(lambda ink: [f"{ink}:red", "call"])
        person.sees("outcome", "Right!")

        engine.resize(*UPRIGHT)

        def go_on():
            scene = person.sees("outcome")
            until(lambda: game.stage.scene == "outcome")
            # The button takes no taps for its first second.
            until(lambda: person.press(scene, "continue") and game.stage.scene != "outcome")

        for card in ("yellow:red", "red:blue"):
            go_on()
            person.answers(lambda _, card=card: [card])
        go_on()
        person.sees("winner")
        rows = [game.rows(number)[0] for number in (1, 2, 3)]
    assert [(row["response"], row["called"], row["correct"]) for row in rows] == [
        ("blue:red", "1", "1"),
        ("yellow:red", "0", "1"),
        ("red:blue", "0", "0"),
    ]
    person.check_times(rows)


@pytest.mark.parametrize("lone", [False, True], ids=["hosted", "lone file"])
def test_a_published_page_from_its_address_to_its_trial_file(engine, tmp_path, lone):
    protocol = protocol_file(tmp_path, "trials = 6\npractice = 1", part="fixation_ms = 600")
    index, person = published(protocol, tmp_path), Person(engine)
    with hosted(index.parent) as host:
        url = f"{index.as_uri() if lone else host.url}?code=Ann"
        engine.open(url, *LAPTOP)
        person.passes("welcome", "instruction", "block")
        given = [person.answers(lambda ink: ["blue" if ink == "red" else "red"])]
        person.passes("correction", "block")
        given += [person.answers(right) for _ in range(3)]
        person.sees("before")
        engine.open(url, *LAPTOP)
        person.passes("instruction", "paused")
        given += [person.answers(right) for _ in range(3)]
        code = until(lambda: engine.run("return document.getElementById('code').value"), 30)
    assert "100% right" in engine.run("return document.body.innerText")
    (session,) = collected(tmp_path / "data", code).sessions
    rows = rows_of(session)
    assert [(row["participant"], row["response"]) for row in rows] == [("Ann", a) for a in given]
    person.check_times(rows)
