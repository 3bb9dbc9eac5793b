"""When the window cannot open, say which package, library or driver is the cause."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from strooplab.errors import StrooplabError, failure, is_out_of_memory
from strooplab.text.messages import Message, Text, message

OPENGL_PACKAGES = "libgl1 libglu1-mesa libgl1-mesa-dri"
# Debian's packages for the libraries that PsychoPy, pyglet and Psychtoolbox load.
_PACKAGES = {
    "GL": OPENGL_PACKAGES,
    "GLU": "libglu1-mesa",
    "X11": "libx11-6",
    "asound": "libportaudio2",
    "fontconfig": "libfontconfig1",
    "freetype": "libfreetype6",
    "jack": "libportaudio2",
}
# As pyglet and as the system's loader put it.
_NOT_FOUND = re.compile(r'Library "(\w+)" not found|lib([\w+-]+)\.so[.\d]*: cannot open shared')
_REPAIR = message("window.repair")


def require_psychopy() -> None:
    """Refuse at once, before a file is made, if PsychoPy is not installed."""
    if find_spec("psychopy"):
        return
    if sys.version_info >= (3, 13):
        raise failure("window.new_python", major=sys.version_info[0], minor=sys.version_info[1])
    raise failure("window.no_psychopy", repair=_REPAIR)


@contextmanager
def naming_the_cause() -> Iterator[None]:
    """Turn what PsychoPy, pyglet and the drivers raise as they start into a message."""
    try:
        yield
    except Exception as error:
        if is_out_of_memory(error):
            raise MemoryError from error
        if isinstance(error, StrooplabError) or _is_about_a_file(error):
            raise
        raise StrooplabError(_explained(error)) from None


def missing_library(error: BaseException) -> Text:
    """Sentences on the system library whose lack caused this error, or nothing."""
    for cause in _causes(error):
        if match := _NOT_FOUND.search(str(cause)):
            name = match[1] or match[2]
            known = sys.platform == "linux" and name in _PACKAGES
            remedies = [message("window.apt", packages=_PACKAGES[name])] if known else []
            return message("window.no_library", *remedies, name=name)
    return ""


def _is_about_a_file(error: Exception) -> bool:
    """A closed pipe, a full disk or a forbidden folder is reported as in any other command."""
    if not isinstance(error, OSError):
        return False
    # Windows' calls for graphics fail with an OSError too, which has a code of Windows' own.
    return bool(error.filename or (error.errno and not getattr(error, "winerror", None)))


def _explained(error: Exception) -> Message:
    if library := missing_library(error):
        return message("window.cannot_open", library=library)
    if isinstance(error, ModuleNotFoundError) and error.name:
        module = error.name.partition(".")[0]
        return message("window.no_module", module=module, repair=_REPAIR)
    detail = f"{type(error).__name__}: {' '.join(str(error).split())}".rstrip(": ")
    if any(map(_is_about_opengl, _causes(error))):
        remedies = [message("window.update_driver")]
        if sys.platform == "linux":
            remedies.append(message("window.apt", packages=OPENGL_PACKAGES))
        return message("window.no_opengl", *remedies, detail=detail)
    if isinstance(error, ImportError):
        return message("window.damaged", detail=detail)
    return message("window.other_fault", detail=detail)


def _is_about_opengl(error: BaseException) -> bool:
    kind = type(error)
    return kind.__module__.startswith("pyglet.gl") or kind.__name__ == "NoSuchConfigException"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
