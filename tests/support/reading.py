"""The reader as a command's user meets it: every note, warning and error is worded with flags."""

from dataclasses import replace

from strooplab.data import readers
from strooplab.errors import StrooplabError
from strooplab.text.wording import TERMINAL, worded


def read(*arguments, **keywords):
    try:
        found = readers.read(*arguments, **keywords)
    except StrooplabError as error:
        error.args = (worded(error.message, TERMINAL),)
        raise
    notes, warnings = (
        tuple(worded(each, TERMINAL) for each in texts) for texts in (found.notes, found.warnings)
    )
    return replace(found, notes=notes, warnings=warnings)
