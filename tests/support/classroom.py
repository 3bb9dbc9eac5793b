"""A class on loopback: its server, pupils that speak to it directly, and pupils in Chromium."""

import csv
import io
import json
import secrets
import subprocess
import time
from contextlib import contextmanager, redirect_stdout
from functools import cached_property
from random import Random
from urllib.parse import urlsplit

import httpx

from strooplab.app.classroom import ClassRequest, open_class
from strooplab.app.options.study_choice import StudyChoice
from strooplab.cli import main
from strooplab.stimuli.language import languages, load_language
from strooplab.stimuli.palette import load_palette
from strooplab.web.classroom.app import classroom_app
from strooplab.web.classroom.lesson import open_lesson
from strooplab.web.classroom.room import open_room
from strooplab.web.classroom.uploads import MOST_UPLOADED_TRIALS
from strooplab.web.common.addresses import own_origin
from strooplab.web.common.serving import listen, serving
from support.browser import press_target
from support.command import STROOPLAB

DEVICE = {"width_px": 390, "height_px": 750, "refresh_hz": 60, "touch": True}
_INKS = {shade: name for name, shade in load_palette("standard").items()}
_WORDS = {
    load_language(code).say(f"words.{colour}").lower(): colour
    for code in languages()
    for colour in ("red", "blue", "yellow", "green")
}


def until(condition, seconds=90, every=0.02):
    """The condition's first true value."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "waited in vain"
        time.sleep(every)
    return value


def protocol_file(folder, top="", variant="stroop", part=""):
    """A protocol with next to no waits, and a deadline that a busy machine can meet."""
    path = folder / "quick.toml"
    path.write_text(
        f"gap_ms = 10\nfixation_ms = 20\ndeadline_ms = 60000\n{top}\n"
        f'[[part]]\nvariant = "{variant}"\n{part}\n'
    )
    return path


class Served:
    """A class's addresses, its folder, and what its teacher can do."""

    def __init__(self, join, projector, folder):
        self.join, self.projector, self.folder = join, projector, folder
        self.origin = f"http://{urlsplit(join).netloc}"
        self.secret = projector.partition("secret=")[2]
        self.http = httpx.Client(timeout=90, trust_env=False, verify=False)

    def teacher(self, path, **body):
        url = f"{self.origin}/teacher/{path}?secret={self.secret}"
        return self.http.put(url, json=body) if body else self.http.get(url)

    def revealed(self):
        """The projector's state, once its result rests on all that is stored."""
        self.teacher("switch", revealed=True)
        return until(lambda: not (s := self.teacher("state").json())["behind"] and s)

    def results(self):
        return self.revealed()["results"]

    def rows(self, name):
        (path,) = self.folder.glob(f"{name}_*.csv")
        return list(csv.DictReader(path.read_text("utf-8").splitlines()))

    def facts(self, name):
        (path,) = self.folder.glob(f"{name}_*.json")
        return json.loads(path.read_text("utf-8"))


@contextmanager
def served(study, folder):
    """The real server, in a thread of this process."""
    lesson, listener = open_lesson(study, None, folder), listen("127.0.0.1", [0])
    lesson.begin(listener.getsockname()[1])
    origin, state = own_origin(listener), lesson.state
    with open_room(lesson) as room, serving(classroom_app(room, listener), listener):
        class_ = Served(f"{origin}/{state.code}", f"{origin}/teacher?secret={state.secret}", folder)
        class_.room = room
        with class_.http:
            yield class_
    lesson.end()


@contextmanager
def lesson_of(folder, *tasks, groups=False, **choice):
    """The class that the use case opens, served from a thread of this process."""
    place = {"out": folder, "host": "127.0.0.1", "port": 0}
    request = ClassRequest(tasks=tasks, groups=groups, study=StudyChoice(**choice), **place)
    with open_class(request) as opened, serving(opened.app, opened.listener):
        class_ = Served(opened.join_url, opened.projector_url, folder)
        with class_.http:
            yield class_


@contextmanager
def command(target, folder, *args, **options):
    """`strooplab classroom` in a process of its own, which is killed at the end.

    `target` is a task, or a list of any number of them.
    """
    tasks = target if isinstance(target, list) else [target]
    words = [*STROOPLAB, "classroom", *tasks, "--host", "127.0.0.1", "--port", 0, "--no-browser"]
    words += [*(("--out", folder) if folder else ()), *args]
    with subprocess.Popen(list(map(str, words)), stdout=subprocess.PIPE, text=True, **options) as p:
        try:
            join, projector = p.stdout.readline(), p.stdout.readline()
            assert join.startswith("Join: http://127.0.0.1:"), join
            class_ = Served(join.split()[1], projector.split()[1], folder)
            class_.process = p
            with class_.http:
                yield class_
        finally:
            p.kill()


def scene_of(leg, place):
    scene, parts = leg["book"]["scenes"][place], leg["book"]["parts"]
    return {**scene, **{key: [parts[i] for i in scene[key]] for key in ("shapes", "targets")}}


def word_seen(scene):
    return max((s for s in scene["shapes"] if s["kind"] == "text"), key=lambda s: s["size"])


def stroop_seen(scene):
    """The ink's colour and the condition, read off a Stroop stimulus."""
    word = word_seen(scene)
    ink, text = _INKS[word["fill"]], word["text"].lower()
    return ink, "neutral" if text == "xxxx" else "congruent" if _WORDS.get(
        text
    ) == ink else "incongruent"


def timed(leg, i, answer, rt_ms=600.0, **more):
    """What a page uploads for the leg's trial `i`."""
    return {
        "index": leg["start"] + i,
        "key": leg["trials"][i]["key"],
        "answer": answer,
        "rt_ms": rt_ms if answer else None,
        "call_ms": None,
        "input": "touch" if answer else "",
        "flags": [],
        "planned_onset_ms": 2000.0 * i,
        "onset_ms": 2000.0 * i,
        "duration_ms": rt_ms,
        "dropped_frames": 0,
        **more,
    }


def stroop_answers(leg, effect_ms=100, base_ms=500, noise=lambda: 0):
    """Right answers to a leg. Without noise they have exactly this Stroop effect."""
    seen = [stroop_seen(scene_of(leg, trial["scenes"]["stimulus"])) for trial in leg["trials"]]
    share = {"congruent": 0, "neutral": 0.25, "incongruent": 1}
    return [
        timed(leg, i, ink, base_ms + effect_ms * share[condition] + noise())
        for i, (ink, condition) in enumerate(seen)
    ]


def item_answers(leg, time_of):
    """Right answers to a leg of any words. `time_of` gives the RT for a word."""
    scenes = (scene_of(leg, trial["scenes"]["stimulus"]) for trial in leg["trials"])
    return [
        timed(leg, i, stroop_seen(scene)[0], time_of(word_seen(scene)["text"]))
        for i, scene in enumerate(scenes)
    ]


class Caller:
    """A pupil without a browser."""

    def __init__(self, class_, *, join=True):
        self.class_, self.token = class_, secrets.token_hex(16)
        if join:
            self.name = self.ask("join", {"consented": True, "device": DEVICE}).json()["name"]

    def ask(self, path, body=None, **query):
        return self.class_.http.request(
            "GET" if body is None else "POST",
            f"{self.class_.join}/{path}",
            params=query,
            content=body if isinstance(body, bytes | None) else json.dumps(body),
            headers={"Authorization": f"Bearer {self.token}"},
        )

    def leg(self, index=None, **query):
        index = self.ask("me").json()["stored"] if index is None else index
        return self.ask("leg", index=index, **query).json()

    def send(self, *trials):
        return self.ask("trials", {"trials": trials})

    def finish(self, answers=stroop_answers, **how):
        while (leg := self.leg())["kind"] == "trials":
            for step in leg.get("steps", ()):
                self.ask("answers", {"step": step, "seconds": 1}).raise_for_status()
            self.send(*answers(leg, **how)[:MOST_UPLOADED_TRIALS]).raise_for_status()
        return self

    def go_on(self):
        """Begin the class's current task."""
        return self.ask("next", {"consented": True, "device": DEVICE}).json()

    def closing_text(self):
        pages = until(lambda: self.ask("result").json()["pages"])
        return " ".join(s["text"] for page in pages for s in page["shapes"] if s["kind"] == "text")


# Lets a test see the scene that the page shows, as a pupil's eyes would.
_EYES = """Object.defineProperty(HTMLDivElement.prototype, "scene", {
  get: () => window.seen?.scene,
  set: (scene) => (window.seen = { scene, at: performance.now() }),
})"""


class Player:
    """A pupil in Chromium, with real taps or real keys."""

    def __init__(self, page, url, choose=None):
        self.page = page
        self.choose = choose or (lambda scene: stroop_seen(scene)[0])
        self.given, self.screens, self._done = [], [], None
        page.add_init_script(_EYES)
        page.goto(url)
        self.touch = bool(page.evaluate("navigator.maxTouchPoints"))

    @cached_property
    def name(self):
        return until(lambda: self.page.text_content("#name"))

    def look(self):
        seen = self.page.evaluate("window.seen ?? {}")
        return seen.get("scene") or {"name": ""}, seen.get("at")

    def press(self, scene, answer):
        target = next(t for t in scene["targets"] if t["answer"] == answer)
        if self.touch or not target["key"]:
            press_target(self.page, scene, target)
        else:
            self.page.keyboard.press(key if len(key := target["key"]) == 1 else key.title())

    def step(self, stop_at=""):
        """Answer what is on show, once. Returns the name of a scene that it leaves alone."""
        scene, moment = self.look()
        name = scene["name"]
        if name == stop_at or moment == self._done:
            return name
        if name == "stimulus":
            answers = self.choose(scene)
            for answer in [answers] if isinstance(answers, str) else answers:
                self.press(scene, answer)
            self.given.append(answers)
        elif name != "closing" and any(t["answer"] == "continue" for t in scene.get("targets", ())):
            self.screens.append(name)
            self.press(scene, "continue")
        self._done = moment
        return ""

    def go_to(self, name):
        until(lambda: self.step(name) == name)
        return self.look()[0]

    def answer(self, count):
        """Answer that many more stimuli, and stop at the next."""
        goal = len(self.given) + count
        until(lambda: (self.step(), len(self.given) >= goal)[1])
        until(lambda: self.look()[1] != self._done)
        return self.go_to("stimulus")

    def text(self):
        return self.page.text_content("#stage p")


def analysed(folder, *flags):
    """What `strooplab analyze --json` prints."""
    with redirect_stdout(io.StringIO()) as printed:
        assert main(["analyze", str(folder), "--json", *flags]) == 0
    return json.loads(printed.getvalue())


def like_people(pupils, effect_ms, seed=1):
    """Each finishes their task, with an effect of their own and noise in every trial."""
    rng = Random(seed)
    for pupil in pupils:
        own = {"effect_ms": rng.gauss(effect_ms, 30), "base_ms": rng.gauss(650, 50)}
        pupil.finish(**own, noise=lambda: rng.gauss(0, 30))
    return pupils
