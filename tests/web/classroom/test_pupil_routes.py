"""What a pupil can and cannot do, against the real server."""

import errno
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

from strooplab.experiments.design.study import load_study
from strooplab.shipped_files import shipped
from strooplab.store.row import COLUMNS
from strooplab.web.classroom import roster, trial_batches
from support.classroom import DEVICE, Caller, scene_of, served, stroop_answers, timed

JOINING = {"consented": True, "device": DEVICE}


@pytest.fixture(scope="module")
def class_(tmp_path_factory):
    study = load_study("stroop", {"trials": 12, "practice": 4, "practice_criterion": 0.75})
    with served(study, tmp_path_factory.mktemp("class")) as class_:
        yield class_


def test_rows_are_format_1_from_a_browser_and_judged_by_the_server(class_):
    pupil = Caller(class_)
    leg = pupil.leg()
    right, wrong, _, _ = stroop_answers(leg)
    wrong["answer"] = next(c for c in ("red", "blue") if c != wrong["answer"])
    reply = pupil.send({**right, "rt_ms": 512.3456}, wrong, timed(leg, 2, ""))
    assert reply.json() == {"stored": 3}
    rows = class_.rows(pupil.name)
    assert tuple(rows[0]) == COLUMNS
    assert [row["correct"] for row in rows] == ["1", "0", "0"]
    assert (rows[0]["rt_ms"], rows[2]["error"]) == ("512.346", "too-late")
    assert (rows[0]["source"], rows[0]["timestamp"]) == ("browser", "browser-event")
    assert rows[0]["colour"] == right["answer"]


def test_a_trial_sent_many_times_at_once_is_stored_once(class_):
    pupil = Caller(class_)
    trials = stroop_answers(pupil.leg())
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda n: pupil.send(*trials[: n % 4 + 1]), range(16)))
    assert {reply.status_code for reply in replies} == {200}
    assert [row["trial"] for row in class_.rows(pupil.name)] == ["1", "2", "3", "4"]


def test_joining_twice_with_one_token_is_one_pupil(class_):
    before, pupil = len(class_.room.roster.pupils), Caller(class_, join=False)
    with ThreadPoolExecutor(4) as pool:
        names = set(pool.map(lambda _: pupil.ask("join", JOINING).json()["name"], range(4)))
    assert (len(names), len(class_.room.roster.pupils)) == (1, before + 1)


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"correct": 1}, 400),
        ({"participant": "someone"}, 400),
        ({"rt_ms": float("nan")}, 400),
        ({"rt_ms": -5}, 400),
        ({"rt_ms": "600"}, 400),
        ({"flags": ["=1+1"]}, 400),
        ({"index": True}, 400),
        ({"index": 1}, 422),
        ({"key": "0/test/1"}, 422),
        ({"answer": "=1+1"}, 422),
        ({"rt_ms": 3001}, 422),
        ({"rt_ms": None}, 422),
        ({"answer": ""}, 422),
        ({"call_ms": 300}, 422),
    ],
)
def test_an_impossible_trial_is_refused_and_the_session_goes_on(class_, change, status):
    pupil = Caller(class_)
    trial = stroop_answers(pupil.leg())[0]
    assert pupil.send({**trial, **change}).status_code == status
    assert class_.rows(pupil.name) == []
    assert pupil.send(trial).json() == {"stored": 1}


def test_bodies_that_are_no_upload_or_too_long_are_refused(class_):
    pupil = Caller(class_)
    for body in (b"", b"{", b"\xff\xfe", b"[" * 30_000, b'{"trials": []}'):
        assert pupil.ask("trials", body).status_code == 400
    assert pupil.send(*stroop_answers(pupil.leg())[:1] * 51).status_code == 400
    address = urlsplit(class_.join)
    with socket.create_connection(("127.0.0.1", address.port), timeout=60) as line:
        # No body follows, so the refusal cannot have waited for it.
        line.sendall(
            f"POST {address.path}/trials HTTP/1.1\r\nHost: x\r\nContent-Length: 999999999\r\n"
            f"Authorization: Bearer {pupil.token}\r\n\r\n".encode()
        )
        assert line.recv(12) == b"HTTP/1.1 413"
    headers = {"Authorization": f"Bearer {pupil.token}"}
    chunked = class_.http.post(f"{class_.join}/trials", content=[b" " * 33_000], headers=headers)
    assert chunked.status_code == 413


def test_the_code_opens_the_class_and_a_token_one_session(class_):
    pupil, stranger = Caller(class_), Caller(class_, join=False)
    assert class_.http.get(class_.join.upper().replace("HTTP", "http")).status_code == 200
    for path in ("/", "/aaaaaa", "/é", "/aaaaaa/me", "/pages/pupil.html", "/web/../lesson.py"):
        reply = class_.http.get(class_.origin + path)
        assert reply.status_code == 404
        assert urlsplit(class_.join).path[1:] not in reply.text
    wrong_code = {"Authorization": f"Bearer {stranger.token}"}
    joined = class_.http.post(f"{class_.origin}/aaaaaa/join", json=JOINING, headers=wrong_code)
    assert joined.status_code == 404
    trial = stroop_answers(pupil.leg())[0]
    assert stranger.send(trial).status_code == 401
    assert {stranger.ask(path).status_code for path in ("leg", "result", "correction")} == {401}
    assert class_.http.get(f"{class_.join}/leg").status_code == 401
    assert pupil.ask("result").status_code == 409


def test_nothing_stored_names_a_token_an_address_or_a_browser(class_):
    pupil = Caller(class_).finish()
    for path in filter(lambda path: path.is_file(), class_.folder.rglob("*")):
        text = path.name + path.read_text("utf-8")
        assert not any(private in text for private in (pupil.token, "127.0.0.1", "httpx"))
    assert class_.facts(pupil.name)["finished"] is True


def test_a_flood_slows_only_its_sender(class_):
    flooder, other = Caller(class_), Caller(class_)
    assert any(flooder.ask("leg", index=0).status_code == 429 for _ in range(2000))
    assert other.ask("leg", index=0).status_code == 200


def test_a_full_or_closed_class_refuses_only_newcomers(class_, monkeypatch):
    pupil, late = Caller(class_), Caller(class_, join=False)
    class_.teacher("switch", closed=True)
    assert [who.ask("join", JOINING).status_code for who in (pupil, late)] == [200, 423]
    class_.teacher("switch", closed=False)
    monkeypatch.setattr(roster, "MOST_PUPILS", len(class_.room.roster.pupils) + 1)
    assert late.ask("join", JOINING).status_code == 200
    assert Caller(class_, join=False).ask("join", JOINING).status_code == 423


def test_practice_repeats_until_the_criterion_and_only_a_certain_block_loads_ahead(class_):
    pupil = Caller(class_)
    first = pupil.leg()
    assert pupil.leg(4) == {"kind": "later"}
    pupil.send(*(timed(first, i, "") for i in range(4)))
    second = pupil.leg()
    assert second["trials"][0]["key"] == "0/practice/5"
    pupil.send(*stroop_answers(second)[:3])
    assert pupil.leg(8)["trials"][0]["key"] == "0/test/1"
    assert pupil.leg(20) == {"kind": "over"}
    assert pupil.ask("leg", index=10**6).status_code == 400


def test_a_block_that_is_loaded_ahead_gives_way_to_pupils_who_are_arriving(class_):
    pupil = Caller(class_)
    pupil.send(*stroop_answers(pupil.leg())[:3])
    with ThreadPoolExecutor(1) as pool:
        with class_.room.arrival():
            ahead = pool.submit(pupil.leg, 4)
            assert Caller(class_).leg(0, fresh=1)["kind"] == "trials"
            assert not ahead.done()
        assert ahead.result()["kind"] == "trials"


def test_test_trials_do_not_carry_their_answers(class_):
    pupil = Caller(class_)
    pupil.send(*stroop_answers(pupil.leg()))
    assert not any("feedback" in trial for trial in pupil.leg()["trials"])
    assert pupil.ask("correction", index=4, answer="").status_code == 422


def test_a_long_block_comes_in_legs_with_no_screen_between(class_, monkeypatch):
    monkeypatch.setattr(trial_batches, "MOST_TRIALS", 3)
    pupil = Caller(class_)
    assert (len(pupil.leg()["trials"]), pupil.leg(3)["screens"]) == (3, [])
    assert len(class_.rows(pupil.finish().name)) == 16


def test_a_full_disk_is_told_to_the_teacher_and_loses_nothing(class_, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    pupil = Caller(class_)
    trials = stroop_answers(pupil.leg())
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        reply = pupil.send(*trials)
    assert reply.status_code == 507
    assert str(class_.folder) not in reply.text
    assert "No space left" in class_.teacher("state").json()["problem"]
    assert pupil.send(*trials).json() == {"stored": 4}
    assert len(class_.rows(pupil.name)) == 4
    assert class_.teacher("state").json()["problem"] == ""


def test_every_variant_runs_and_its_feedback_agrees_with_the_rows(tmp_path):
    # tests/web/test_timed.py plays the one that goes by the clock.
    names = [path.stem for path in shipped("rules").glob("*.toml") if path.stem != "stroop-squared"]
    parts = [f'[[part]]\nvariant = "{name}"' for name in names]
    parts.append('[[part]]\nvariant = "meschugge-1988"\nname = "full"\nsettings.hand = "full"')
    (tmp_path / "all.toml").write_text("\n".join(["trials = 2\npractice = 3", *parts]))
    with served(load_study(str(tmp_path / "all.toml")), tmp_path / "out") as class_:
        pupil, promised = Caller(class_), []
        class_.room.roster.runs[0].rate.check = lambda cost=1: None  # no person is this fast
        while (leg := pupil.leg(portrait=1, touch=1))["kind"] == "trials":
            for i, trial in enumerate(leg["trials"]):
                targets = scene_of(leg, trial["scenes"]["stimulus"])["targets"]
                offered = [target["answer"] for target in targets if target["answer"] != "call"]
                answer, calls = offered[i % len(offered)], leg["call_ms"] is not None and i == 1
                if kind := trial.get("feedback", {answer: ["", ""]})[answer][calls]:
                    promised.append(kind == "right")
                if kind == "correction":
                    query = {"index": leg["start"] + i, "answer": answer, "called": int(calls)}
                    assert pupil.ask("correction", **query).json()["scene"]["name"] == "correction"
                sent = timed(leg, i, answer, call_ms=700.0 if calls else None)
                pupil.send(sent).raise_for_status()
        rows = class_.rows(pupil.name)
        assert len(rows) == 5 * len(parts)
        assert promised == [row["correct"] == "1" for row in rows if row["phase"] == "practice"]
        assert "Reaction time" in pupil.closing_text()
