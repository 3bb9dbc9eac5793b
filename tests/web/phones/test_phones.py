"""Games with phones in real Chromium, over good and bad connections."""

from dataclasses import replace
from time import monotonic

import pytest

from strooplab.rules.base import Stimulus
from strooplab.rules.meschugge import Meschugge
from strooplab.stimuli.table.phone import phone_contexts, round_scenes
from strooplab.web.common.scenes import scene_json
from strooplab.web.phones import seat as phone_seat
from support.browser import press_target
from support.phone_table import phone_table, wait
from support.slow_link import slow_link
from support.table import game_rows, rounds_saved, setup_of

COMMAND = Stimulus("red", "blue", "colour", hand=Meschugge().cards())
RIGHT, CONTRA = "green:red", "blue:red"
NEXT = ({"width": 800, "height": 1400}, {"x": 400, "y": 1280})  # the button on a result
PATIENT = {"protocol": {"deadline_ms": 30_000, "fixation_ms": 300, "call_ms": 100}}

# A player who taps a fixed time after seeing the stimulus, and notes how long it really was.
REACT = """([target, ms]) => {
    const stage = document.querySelector(".stage");
    const scale = Math.min(innerWidth / 800, innerHeight / 1400);
    const clientX = innerWidth / 2 + (target.x - 400) * scale;
    const clientY = innerHeight / 2 + (target.y - 700) * scale;
    new MutationObserver((_, observer) => {
        if (stage.dataset.scene !== "stimulus") return;
        observer.disconnect();
        const seen = performance.now();
        setTimeout(() => {
            const tap = new PointerEvent("pointerdown", { clientX, clientY, pointerType: "touch" });
            window.took = tap.timeStamp - seen;
            stage.dispatchEvent(tap);
        }, ms);
    }).observe(stage, { attributes: true });
}"""


def target_of(setup, stimulus, answer, sideways=False):
    context = phone_contexts(setup.context)[sideways]
    scenes = round_scenes(setup.task.game, stimulus, setup.table().players[0], context)
    scene = scene_json(scenes["stimulus"])
    return scene, next(target for target in scene["targets"] if target["answer"] == answer)


def shows(page, scene):
    page.wait_for_selector(f".stage[data-scene={scene}]")
    return page


def words(page, scene):
    page.wait_for_selector(f".stage[data-scene={scene}] p:not(:empty)", state="attached")
    return page.text_content(".stage p")


def joined(devices, url):
    return shows(devices.phone(url), "seated")


@pytest.mark.journeys
def test_a_whole_game_of_the_command_with_a_phone_and_a_laptop(screen, devices, tmp_path):
    variant = tmp_path / "short.toml"
    variant.write_text(
        'extends = "confusion"\n[table]\nlarge_chips = 1\n[design]\ndeadline_ms = 30000\n'
    )
    flags = ("--phones", 2, "--host", "127.0.0.1", "--port", 0, "--seed", 1, "--no-animation")
    process = screen.launch("play", variant, *flags, "--sync-patch", "--out", tmp_path)
    url = next(line for line in process.stdout if line.startswith("Join: ")).split()[1]
    fox, owl = joined(devices, url), shows(devices.laptop(url), "seated")
    shows(devices.phone(url), "full")
    setup = setup_of(variant)
    for i, stimulus in enumerate(setup.table().match.stimuli[:3]):
        (right,) = setup.task.game.expected(stimulus)
        assert screen.next_stimulus(process), process.communicate()
        for page, answer in ((fox, right), (owl, right if i else "psst")):
            press_target(shows(page, "stimulus"), *target_of(setup, stimulus, answer, page is owl))
        wait(lambda i=i: rounds_saved(tmp_path, 2) > i)
    assert "Round 3" in words(owl, "outcome")
    press_target(shows(fox, "outcome"), *NEXT)
    assert "Fox wins! Your game: place 2 of 2" in words(owl, "winner")
    assert "You win! Your game: place 1 of 2" in words(fox, "winner")
    out, errors = screen.finish(process)
    assert (process.returncode, errors) == (0, "") and "Winner: Fox" in out

    rows = game_rows(tmp_path)
    assert [row["points"] for row in rows] == ["1", "0", "2", "1", "3", "2"]
    assert {(r["participant"], r["source"], r["input"], r["timestamp"]) for r in rows} == {
        ("Fox", "browser", "touch", "browser-event"),
        ("Owl", "browser", "mouse", "browser-event"),
    }
    assert fox.is_hidden("#offline")


@pytest.mark.journeys
def test_the_order_does_not_depend_on_the_connection(devices, tmp_path):
    with (
        phone_table("meschugge-2009", tmp_path, phones=2, **PATIENT) as game,
        slow_link(game.port) as link,
    ):
        far, near = joined(devices, game.through(link)), joined(devices, game.url)
        _, target = target_of(game.setup, COMMAND, RIGHT)
        # The far phone's delays up and down, then its player's time and the near player's.
        rounds = [(1.0, 0, 100, 600), (0, 0.6, 100, 600), (0.4, 0.1, 600, 100)]
        for number, (link.up_s, link.down_s, *reactions) in enumerate(rounds, 1):
            for page, ms in zip((far, near), reactions, strict=True):
                page.evaluate(REACT, [target, ms])
            game.start(2, [COMMAND] * len(rounds)) if number == 1 else game.go_on()
            rows = game.rows(number)
            for row, page in zip(rows, (far, near), strict=True):
                # A phone that was far behind counts from the table's onset, and says so.
                if "late-onset" not in row["flags"]:
                    assert float(row["rt_ms"]) == pytest.approx(page.evaluate("took"), abs=80)
        assert [each.after for each in game.table.match.rounds] == [(5, 4), (6, 4), (6, 5)]


@pytest.mark.journeys
def test_a_card_played_while_the_wifi_stalls_keeps_its_time(devices, tmp_path):
    """The onset's announcement is held up, so the player goes by the shared screen."""
    with (
        phone_table("meschugge-2009", tmp_path, phones=2, **PATIENT) as game,
        slow_link(game.port) as link,
    ):
        far, near = joined(devices, game.through(link)), joined(devices, game.url)
        seat = game.hub.joined()[0]
        announce = seat.announce
        seat.announce = lambda *times: (setattr(link, "holding", True), announce(*times))
        card = target_of(game.setup, COMMAND, RIGHT)
        game.start(2, [COMMAND])
        shows(near, "stimulus")
        near.wait_for_timeout(200)
        press_target(shows(far, "ready"), *card)
        near.wait_for_timeout(200)
        press_target(near, *card)
        link.holding = False
        stalled, direct = game.rows(1)
    assert (stalled["points"], direct["points"]) == ("5", "4")
    assert 150 < float(stalled["rt_ms"]) < float(direct["rt_ms"])
    assert "late-onset" in stalled["flags"]


@pytest.mark.journeys
def test_a_reload_or_lost_wifi_loses_no_card_and_gives_no_second_try(devices, tmp_path):
    with (
        phone_table("meschugge-1988", tmp_path, phones=2, **PATIENT) as game,
        slow_link(game.port) as link,
    ):
        fox, owl = joined(devices, game.through(link)), joined(devices, game.url)
        right, contra, call = (target_of(game.setup, COMMAND, a) for a in (RIGHT, CONTRA, "call"))
        owl.reload()
        assert (
            "You are Owl"
            in shows(owl, "seated").locator(".stage p").filter(has_text="Owl").text_content()
        )
        game.start(2, [COMMAND] * 2)

        shows(fox, "stimulus")
        link.cut = True
        fox.wait_for_selector("#offline")
        press_target(fox, *call)
        press_target(fox, *contra)
        press_target(shows(owl, "stimulus"), *right)
        link.cut = False
        assert [(r["response"], r["called"], r["points"]) for r in game.rows(1)] == [
            (CONTRA, "1", "7"),
            (RIGHT, "0", "4"),
        ]

        # Owl starts the second round, and so has the button.
        press_target(shows(owl, "outcome"), *NEXT)
        press_target(shows(owl, "stimulus"), *target_of(game.setup, COMMAND, "green:blue"))
        shows(owl, "down").reload()
        press_target(shows(owl, "down"), *right)
        shows(fox, "stimulus")
        began = monotonic()
        shows(fox.reload() and fox, "stimulus")
        away_ms = (monotonic() - began) * 1000
        press_target(fox, *right)
        reloaded, wrong = game.rows(2)
        assert (reloaded["points"], wrong["response"]) == ("8", "green:blue")
        assert float(reloaded["rt_ms"]) > away_ms - 100  # the clock did not start again
        assert "page-hidden" in reloaded["flags"] and "page-hidden" not in wrong["flags"]
        first_ms = float(game.rows(1)[0]["rt_ms"])
        assert game.table.match.standings()[0].mean_ms == first_ms
    assert len(game_rows(tmp_path)) == 4


@pytest.mark.journeys
def test_a_call_shows_outlasts_a_reload_and_is_told_when_it_is_late(devices, tmp_path):
    protocol = {**PATIENT["protocol"], "call_ms": 1500}
    with phone_table("meschugge-1988", tmp_path, phones=2, protocol=protocol) as game:
        fox, owl = joined(devices, game.url), joined(devices, game.url)
        contra, call = (target_of(game.setup, COMMAND, answer) for answer in (CONTRA, "call"))
        game.start(2, [COMMAND])
        press_target(shows(fox, "stimulus"), *call)
        fox.wait_for_selector(".call-cue[data-state=called]")
        fox.reload()
        fox.wait_for_selector(".call-cue[data-state=called]")
        press_target(fox, *contra)

        press_target(shows(owl, "stimulus"), *contra)
        owl.wait_for_selector(".call-cue[data-state=open]")
        owl.wait_for_selector(".call-cue[data-state='']", state="attached")
        press_target(owl, *call)
        assert owl.text_content(".call-cue[data-state=late]") == "Too late for Contra"
        assert [(r["called"], r["points"]) for r in game.rows(1)] == [("1", "7"), ("0", "4")]


@pytest.mark.journeys
def test_phones_warm_up_go_on_with_one_tap_and_stay_for_a_rematch(screen, devices, tmp_path):
    variant = tmp_path / "short.toml"
    variant.write_text(
        'extends = "confusion"\n[table]\nround_limit = 1\n[design]\ndeadline_ms = 30000\n'
    )
    flags = ("--phones", 1, "--bots", 0, "--host", "127.0.0.1", "--port", 0, "--seed", 1)
    more = ("--practice", 2, "--sync-patch", "--out", tmp_path)
    process = screen.launch("play", variant, *flags, *more)
    fox = joined(devices, next(line for line in process.stdout if "Join: " in line).split()[1])
    setup = setup_of(variant, practice=2)
    table, again = setup.table(), setup_of(variant, seed=2).table()

    def play_round(stimulus):
        (right,) = setup.task.game.expected(stimulus)
        press_target(shows(fox, "stimulus"), *target_of(setup, stimulus, right))
        assert "Right!" in words(fox, "outcome")

    def rematch_began():
        return len(list(tmp_path.glob("*.csv"))) == 2

    def code_is_large():
        return sum(screen.pixel(x, 125) == (255, 255, 255) for x in range(300, 500)) > 150

    assert screen.next_stimulus(process), process.communicate()
    play_round(table.match.stimuli[0])
    assert not code_is_large()
    screen.tap("Tab")
    screen.wait(code_is_large, process, seconds=20)
    fox.wait_for_timeout(1500)  # a screen takes presses only from just after its pixels change
    screen.tap("space")
    screen.wait(lambda: not code_is_large(), process)
    press_target(fox, *NEXT)
    play_round(table.match.stimuli[1])
    for match in (table.game, again.match):
        assert screen.next_stimulus(process), process.communicate()
        play_round(match.stimuli[0])
        press_target(fox, *NEXT)
        assert "You win!" in words(fox, "winner")
        if match is table.game:
            screen.wait(rematch_began, process, meanwhile=lambda: screen.tap("Return"))
    out, errors = screen.finish(process)
    assert (process.returncode, errors) == (0, "") and out.count("Winner: Fox") == 2
    assert "You win!" in words(fox, "winner") and fox.is_hidden("#offline")


@pytest.mark.journeys
def test_a_locked_phone_misses_a_round_and_plays_the_next(devices, tmp_path, monkeypatch):
    monkeypatch.setattr(phone_seat, "GRACE_S", 0)
    protocol = {**PATIENT["protocol"], "nogo_ms": 100}
    with phone_table("meschugge-2009", tmp_path, phones=1, bots=1, protocol=protocol) as game:
        page = joined(devices, game.url)
        # A locked phone runs no script at all, as under a debugger's pause.
        debugger = page.context.new_cdp_session(page)
        debugger.send("Debugger.enable")
        debugger.send("Debugger.pause")
        game.start(1, [replace(COMMAND, colour="red"), COMMAND])
        game.skip_waiting()
        assert game.rows(1)[0]["flags"] == "phone-lost"
        debugger.send("Debugger.disable")
        shows(page, "outcome")
        game.go_on()
        press_target(shows(page, "stimulus"), *target_of(game.setup, COMMAND, RIGHT))
        assert game.rows(2)[0]["correct"] == "1"
