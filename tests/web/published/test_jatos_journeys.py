"""From `publish --to jatos` to a report, in Chromium, through a stand-in for the server."""

import csv
import json
from collections import Counter
from random import Random

import pytest

from strooplab.store.sessions import Store
from support.classroom import protocol_file, until
from support.command import strooplab
from support.jatos import LOST_REPLY, LOST_REQUEST, archived, jatos_with
from support.published import Visitor, collected, facts_of, hosted, rows_of

pytestmark = pytest.mark.journeys
STUDY = 'groups = ["x", "y"]\ncounterbalance = ["keys"]\ntrials = 8\nblock_size = 4\npractice = 0'
SMALL = {"viewport": {"width": 480, "height": 300}}  # twenty of them share a small machine


# Notes which scene is on show whenever a request begins.
WATCH_REQUESTS = """const [ask, scenes] = [fetch, (window.scenesAtRequests = [])];
window.fetch = (...all) => (scenes.push(window.seen?.scene.name), ask(...all));"""


def prolific(server, name):
    return server.link(PROLIFIC_PID=name, STUDY_ID="5f1", SESSION_ID=f"s-{name}")


def together(visitors, is_done):
    """Everyone takes a step in turn, until each is done."""
    left = list(visitors)

    def step():
        left[:] = [each for each in left if not is_done(each)]
        for each in left:
            each.step()
        return not left

    until(step, 600)


def has_sent(visitor):
    return visitor.page.is_visible("section#sent")


def table_in(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_twenty_people_on_a_bad_network_fill_the_cells_evenly(devices, tmp_path):
    data, rng = tmp_path / "data", Random(1)
    with jatos_with(archived(protocol_file(tmp_path, STUDY), tmp_path)) as server:

        def arriving(names):
            visitors = [Visitor(devices.laptop(**SMALL), prolific(server, n)) for n in names]
            for each in visitors:
                each.go_to("welcome")
            for each in visitors:
                each.step()
            return visitors

        server.mishap = lambda run: rng.choice([None] * 6 + [LOST_REQUEST, LOST_REPLY])
        first = arriving(f"P{i:02}" for i in range(16))
        early, late, stayers = first[0], first[1:4], first[4:]
        together(first[1:], lambda each: len(each.given) == 4)  # at the break, with no deadline
        until(lambda: '"start"' in server.text_of(PROLIFIC_PID="P00"))
        for each in first[1:]:
            until(lambda who=each.name: '"key":3,' in server.text_of(PROLIFIC_PID=who))
        assert sorted(place["number"] for place in server.batch.values()) == [*range(1, 17)]
        midway = collected(data, server.export(tmp_path / "midway.zip"))
        assert len(midway.sessions) == midway.unfinished == 16

        for each in (early, *late):
            each.page.close()
        for each in stayers[:4]:
            each.answer(1)
            each.page.reload()
        stayers[4].page.goto(prolific(server, stayers[4].name))  # a new run of JATOS's
        stayers[5].page.context.set_offline(True)
        together(stayers, lambda each: len(each.given) == 8)
        assert not has_sent(stayers[5])
        stayers[5].page.context.set_offline(False)
        together(stayers, has_sent)
        until(lambda: sum(place["sessions"] for place in server.batch.values()) == 12)

        for place in server.batch.values():
            place["seen"] -= 21 * 60_000
        second = arriving(f"P{i}" for i in range(16, 20))
        together(second, has_sent)
        done = collected(data, server.export(tmp_path / "all.zip"))

    assert (len(done.sessions), done.damaged, done.warnings) == (4, [], [])
    sessions = {each.participant: each for each in Store(data).sessions()}
    finishers = [*stayers, *second]
    for each in finishers:
        assert [row["response"] for row in rows_of(sessions[each.name])] == each.given
    records = [sessions[each.name].record for each in finishers]
    cells = Counter((record.group, record.key_mapping % 4) for record in records)
    assert (len(sessions), len(cells), set(cells.values())) == (20, 8, {2})

    told = strooplab("analyze", data, "--json", "--min-rt", 0, "--out", tmp_path / "report")
    stages = Counter()
    for row in json.loads(told.stdout)["dropout"]:
        stages[row["stage"]] += row["participants"]
    assert stages == {"finished": 16, "start": 1, "test": 3}
    paid = table_in(tmp_path / "report" / "finished.csv")
    assert [(row["participant"], row["SESSION_ID"]) for row in paid] == [
        (each.name, f"s-{each.name}") for each in finishers
    ]
    page = (tmp_path / "report" / "report.html").read_text("utf-8")
    assert "Of 20 people who began" in page and "were the smallest at the time" in page


def test_the_credit_link_waits_for_the_server_and_the_file_stands_in(devices, tmp_path):
    protocol, data = protocol_file(tmp_path, STUDY), tmp_path / "data"
    with hosted(tmp_path) as sona:
        credit = f"{sona.url}/credit.aspx?experiment_id=7&survey_code=XXXX"
        with jatos_with(archived(protocol, tmp_path, completion_url=credit)) as server:
            page = devices.laptop(server.link(id="%SURVEY_CODE%"))
            page.wait_for_selector("#reason:has-text('missing value: id')")
            page.add_init_script(WATCH_REQUESTS)
            visitor = Visitor(page, server.link(id="4711"))
            together([visitor], lambda each: len(each.given) == 4)
            until(lambda: '"key":3,' in server.text_of())
            server.mishap = lambda run: LOST_REQUEST
            visitor.finish()
            scenes = set(page.evaluate("scenesAtRequests"))
            assert "gap" in scenes and scenes.isdisjoint(["before", "stimulus"])
            assert not page.is_visible("#complete")
            (begun,) = collected(data, server.export(tmp_path / "first.zip")).sessions
            (whole,) = collected(data, visitor.save(tmp_path)).extended
            assert (begun.finished, whole.finished, whole.path) == (False, True, begun.path)
            assert not page.is_visible("#complete")

            server.mishap = lambda run: None
            visitor.panel("sent")
            page.reload()
            visitor.panel("sent")
            page.keyboard.press("Space")
            page.wait_for_url(credit.replace("XXXX", "4711"))
            until(lambda: list(server.runs.values())[-1].ended)
            again = collected(data, server.export(tmp_path / "second.zip"))
    assert (again.repeats, again.warnings, again.damaged) == (1, [], [])
    assert [row["response"] for row in rows_of(whole)] == visitor.given


def test_someone_who_returns_keeps_their_group_on_any_device(devices, tmp_path):
    protocol = protocol_file(tmp_path, f"{STUDY}\nsessions = 3")
    with jatos_with(archived(protocol, tmp_path)) as server:
        Visitor(devices.phone(), server.link(code="Ben")).finish("sent")
        at_home = Visitor(devices.laptop(), server.link(code="Zoë"))
        at_home.finish("sent")
        at_home.page.goto(server.link(code="Zoë"))
        at_home.finish("sent")
        until(lambda: sorted(place["sessions"] for place in server.batch.values()) == [1, 2])
        Visitor(devices.phone(), server.link(code="Zoë")).finish("sent")
        done = collected(tmp_path / "data", server.export(tmp_path / "all.zip"))
    ben, *zoe = map(facts_of, done.sessions)
    assert [each["participant"] for each in zoe] == ["Zoë"] * 3
    assert {each["group"] for each in zoe} == {"x", "y"} - {ben["group"]}
    assert len({each["seed"] for each in zoe}) == 3 and "Zo" not in str(server.batch)


def test_without_the_batch_channel_a_group_is_drawn_and_said_to_be(devices, tmp_path):
    with jatos_with(archived(protocol_file(tmp_path, STUDY), tmp_path)) as server:
        server.has_channel = False
        Visitor(devices.laptop(), server.link()).finish("sent")
        (session,) = collected(tmp_path / "data", server.export(tmp_path / "all.zip")).sessions
    assert session.finished and "claimed" not in facts_of(session)["handed_in"]
