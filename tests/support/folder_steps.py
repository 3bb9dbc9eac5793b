"""What users do to a folder, each step in a process of its own that can be killed at any point."""

import json
import multiprocessing
import os
import sys
from contextlib import suppress
from random import Random

import pytest

from strooplab.app.study import sessions
from strooplab.app.study.withdrawal import WithdrawRequest, withdraw
from strooplab.errors import StrooplabError
from strooplab.experiments.session import recording
from strooplab.experiments.session.rows import Response, make_row
from support.published import collected

KILLED = 9
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="the steps run in forks")


def answer(taken, trials=10**6, confirm=lambda **said: None):
    """Gives that many right answers, or all that are left, and closes the session."""
    plan, who = taken.plan, taken.who
    rng = Random(f"{who}{len(taken.correct)}")
    with taken.file:
        while trials and (block := plan.next_block(taken.correct)):
            trial = block.trials[len(taken.correct) - block.start]
            game = block.task.game
            response = Response(game.expected(trial.stimulus)[0], rng.uniform(400, 700))
            taken.add(make_row(who, block.task.variant.name, game, trial, response))
            confirm(session=list(taken.file.record.id), rows=len(taken.correct))
            trials -= 1
        if plan.next_block(taken.correct) is None:
            taken.file.note(finished=True)
    return taken.file.path


def start(confirm, folder, study, participant, trials):
    answer(recording.start(study, folder, participant), trials, confirm)


def resume(confirm, folder, path, trials):
    answer(recording.resume(path), trials, confirm)


def collect(confirm, folder, codes):
    collected(folder, *codes.values())
    confirm(collected=list(codes))


def set_aside(confirm, folder, session):
    sessions.set_aside(session, "a fire drill")
    confirm(session=list(session.recorded.id), aside=True)


def restore(confirm, folder, session):
    sessions.restore(session)
    confirm(session=list(session.recorded.id), aside=False)


def leave(confirm, folder, participant, study):
    withdraw(WithdrawRequest(folder=folder, participant=participant, study=study))
    confirm(left=[participant, study])


def at_once(folder, *steps):
    """A step is a function, its values, and how many changes of files it survives, or None.

    Returns all that the steps told their user was done, and their exit codes.
    """
    fork, journal = multiprocessing.get_context("fork"), folder.with_suffix(".journal")
    gate = fork.Barrier(len(steps))
    with journal.open("w+b", buffering=0) as told:
        processes = [fork.Process(target=_run, args=(folder, told, gate, *each)) for each in steps]
        for process in processes:
            process.start()
        for process in processes:
            process.join()
    confirmed = [json.loads(line) for line in journal.read_text().splitlines()]
    return confirmed, [process.exitcode for process in processes]


def _run(folder, told, gate, step, values, survives=None):
    def change():
        nonlocal survives
        if survives is not None and (survives := survives - 1) < 0:
            os._exit(KILLED)

    def watch(event, args):
        writes = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
        if writes or event in ("os.rename", "os.remove", "os.rmdir"):
            change()

    sys.addaudithook(watch)
    os.fsync = lambda _: change()  # a killed process loses nothing that it has written
    gate.wait()
    with suppress(StrooplabError):
        step(lambda **said: told.write(json.dumps(said).encode() + b"\n"), folder, *values)
