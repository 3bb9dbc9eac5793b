"""How a use case tells its caller about work that is still going on."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from strooplab.text.messages import Message, Text

Tell = Callable[[Text], None]
# Called with the name of a long step. What it yields is told the units done and their total.
ShowProgress = Callable[[Message], AbstractContextManager[Callable[[int, int], None]]]


def ignore(*_: object) -> None:
    """The default of every callback."""


def no_progress(step: Message) -> AbstractContextManager[Callable[[int, int], None]]:
    return nullcontext(ignore)
