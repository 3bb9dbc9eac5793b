"""However a session in the real window ends, its finished trials can be analysed."""

import json
import resource
import signal
import time
from random import Random

import pytest
from Xlib import X
from Xlib.protocol.event import ClientMessage

from strooplab.store.row import COLUMNS
from support.command import strooplab
from support.marks import only_first


def analysed_trials(path):
    done = strooplab("analyze", path, "--json")
    assert done.returncode == 0, done.stderr
    conditions = json.loads(done.stdout)["variants"]["stroop"]["conditions"]
    return sum(condition["trials"] for condition in conditions.values())


def top_window(screen):
    children = screen.server.screen().root.query_tree().children
    return next(w for w in children if w.get_wm_name() and w.get_geometry().width > 100)


def close_button(screen):
    window, atom = top_window(screen), screen.server.intern_atom
    data = (32, [atom("WM_DELETE_WINDOW"), X.CurrentTime, 0, 0, 0])
    window.send_event(ClientMessage(window=window, client_type=atom("WM_PROTOCOLS"), data=data))


ENDINGS = {
    "escape": lambda screen, process: screen.tap("Escape"),
    "close button": lambda screen, process: close_button(screen),
    "destroyed window": lambda screen, process: top_window(screen).destroy(),
    "interrupt": lambda screen, process: process.send_signal(signal.SIGINT),
}


@pytest.mark.parametrize("ending", only_first([*ENDINGS]))
def test_leaving_keeps_the_finished_trials(lab, ending):
    process = lab.run("--windowed", trials=10)
    lab.answer(process, "d", "f")
    lab.screen.next_stimulus(process)
    ENDINGS[ending](lab.screen, process)
    lab.screen.server.flush()
    said = "".join(process.communicate(timeout=60))
    assert "Traceback" not in said, said
    assert f"strooplab run --resume {lab.file}" in said
    assert [tuple(row) for row in lab.rows()] == [COLUMNS] * 2
    assert json.loads(lab.file.with_suffix(".json").read_text())["finished"] is False


@pytest.mark.journeys
def test_a_session_killed_at_any_moment_is_resumed_to_its_end(lab):
    rng, process = Random(1), lab.run(trials=9)
    for _ in range(3):
        before = len(lab.rows()) if lab.out.exists() and any(lab.out.glob("*.csv")) else 0
        lab.answer(process, "d", "f")
        time.sleep(rng.uniform(0, 0.02))  # around the write of the second
        process.kill()
        process.wait()
        assert len(lab.rows()) - before in (1, 2)
        lab.screen.wait(lambda: not lab.screen.patch())
        process = lab.screen.launch("run", "--resume", lab.file)  # the patch carries over
    lab.answer(process, *"j" * (9 - len(lab.rows())))
    lab.screen.finish(process)
    rows = lab.rows()
    assert [int(row["trial"]) for row in rows] == list(range(1, 10))
    assert sum("resumed" in row["flags"] for row in rows) == 3
    assert analysed_trials(lab.file) == 9
    assert "already complete" in strooplab("run", "--resume", lab.file).stdout


@pytest.mark.journeys
def test_a_file_that_cannot_grow_ends_the_session_with_whole_rows(lab):
    process = lab.run(trials=10)
    lab.answer(process, "d", "f")
    lab.screen.next_stimulus(process)
    limit = lab.file.stat().st_size + 50
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (limit, limit))
    time.sleep(0.05)
    lab.screen.tap("j")
    _, errors = process.communicate(timeout=60)
    assert process.returncode == 1
    assert "The 2 trials before are safe. Not saved:\nP001," in errors
    assert "Traceback" not in errors
    assert analysed_trials(lab.file) == 2
