"""What several commands print or open in the same way."""

import gc
import json
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from strooplab.text.messages import Message, Option, Text, command, message
from strooplab.text.wording import TERMINAL, Edge, worded

if TYPE_CHECKING:
    from strooplab.app.window_runs.session import SessionOutcome

# Work that ends sooner shows no progress.
_PATIENCE_S = 2.0


def edge_of(language: str | None) -> Edge:
    """The terminal, in the language of `--language`."""
    return TERMINAL if language is None else Edge("terminal", language)


def say(text: Text, edge: Edge = TERMINAL) -> None:
    print(worded(text, edge), flush=True)


def note(text: Text) -> None:
    print(worded(text, TERMINAL), file=sys.stderr, flush=True)


def warn(text: Text) -> None:
    note(message("common.warning", text=text))


def print_json(content: object) -> None:
    """Any message in it is worded as the terminal words it."""
    print(json.dumps(content, indent=2, allow_nan=False, default=partial(worded, edge=TERMINAL)))


def print_early_end(session: "SessionOutcome") -> None:
    """Say what is saved of a session that did not finish, and how to go on with it."""
    path = session.path
    if session.ending == "declined":
        say(message("terminal.declined"))
    elif session.ending in ("stopped", "failed"):
        again, tell = (
            command("run", Option("resume"), path),
            note if session.ending == "failed" else say,
        )
        tell(message("terminal.stopped", trials=session.trials, path=path, command=again))


def has_desktop() -> bool:
    """Without one, a text browser would take over the terminal."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def open_in_browser(url: str) -> threading.Thread:
    """From a thread, since some browsers return only when they are closed."""
    import webbrowser

    opener = threading.Thread(target=webbrowser.open, args=(url,), daemon=True)
    opener.start()
    return opener


@contextmanager
def progress_bar(step: Message) -> Iterator[Callable[[int, int], None]]:
    """Shows on stderr once the work has lasted: a bar in a terminal, else a line now and then."""
    label, due = worded(step, TERMINAL), time.monotonic() + _PATIENCE_S
    bar = None
    with ExitStack() as stack:

        def show(done: int, total: int) -> None:
            nonlocal due, bar
            if time.monotonic() < due or done == total:
                return
            if not sys.stderr.isatty():
                print(f"{label}: {done:,} of {total:,}", file=sys.stderr)
                due = time.monotonic() + 5 * _PATIENCE_S
                return
            if bar is None:
                import rich.console
                import rich.progress

                console = rich.console.Console(stderr=True)
                bar = stack.enter_context(rich.progress.Progress(console=console, transient=True))
                bar.add_task(label)
            bar.update(bar.task_ids[0], completed=done, total=total)

        yield show


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """For a command that makes a million small objects and no garbage, which is slow to see."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
