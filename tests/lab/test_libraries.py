"""A window that cannot open names its cause."""

import errno
import os
import sys

import pytest

from strooplab.cli import main
from strooplab.errors import StrooplabError
from strooplab.lab.libraries import missing_library, naming_the_cause
from strooplab.lab.virtual_screen import virtual_screen
from support.command import strooplab
from support.marks import needs_psychopy

WITHOUT_GLU = """
import ctypes
load = ctypes.CDLL.__init__
def refuse(self, name, *args, **options):
    load(self, "/nowhere/libGLU.so" if "GLU" in str(name) else name, *args, **options)
ctypes.CDLL.__init__ = refuse
"""


def changed(code):
    return [sys.executable, "-c", f"import sys, strooplab.cli\n{code}\nexit(strooplab.cli.main())"]


@pytest.mark.parametrize("words", ["demo", "check", "run stroop", "play confusion", "track"])
@pytest.mark.parametrize(
    ("version", "message"),
    [((3, 12, 1), "which is not installed"), ((3, 14, 0), "3.14. Install Python 3.12")],
)
def test_without_psychopy_one_line_says_so(tmp_path, monkeypatch, capsys, words, version, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setitem(sys.modules, "psychopy", None)
    system = type("System", (), {"version_info": version})
    monkeypatch.setattr("strooplab.lab.libraries.sys", system)
    assert main(words.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("strooplab: the window needs PsychoPy")
    assert message in line
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "change", "message"),
    [
        ("run stroop", "sys.modules['yaml'] = None", "the Python module 'yaml', which is missing"),
        ("demo --robot", "sys.modules['serial'] = None", "the Python module 'serial'"),
        ("check", WITHOUT_GLU, "GLU is missing. On Debian or Ubuntu: sudo apt-get install libglu1"),
    ],
    ids=["package", "package of the robot", "library"],
)
def test_what_is_missing_is_named(screen, tmp_path, words, change, message):
    process = screen.launch(*words.split(), "--out", tmp_path, command=changed(change))
    (line,) = process.communicate()[1].splitlines()
    assert process.returncode == 1
    assert message in line
    assert "OpenGL" not in line
    assert not list(tmp_path.iterdir())


@needs_psychopy
@pytest.mark.window
def test_a_screen_without_opengl_is_blamed_on_opengl(tmp_path):
    with virtual_screen(640, 480, ["-extension", "GLX"]) as name:
        done = strooplab("check", "--out", tmp_path, env={**os.environ, "DISPLAY": name})
    assert done.returncode == 1
    assert done.stderr.startswith("strooplab: PsychoPy cannot open an OpenGL window")


@pytest.mark.parametrize(
    ("error", "kind", "message"),
    [
        (BrokenPipeError(errno.EPIPE, "Broken pipe"), BrokenPipeError, "Broken pipe"),
        (PermissionError(errno.EACCES, "Denied", ".psychopy3"), PermissionError, "psychopy3"),
        (ImportError("x.so: failed to map segment from shared object"), MemoryError, None),
        (ImportError("DLL load failed\n while importing"), StrooplabError, "cannot be loaded"),
        (KeyError("monitor"), StrooplabError, r"open the window \(KeyError: 'monitor'\)"),
    ],
)
def test_other_faults_are_not_blamed_on_opengl(error, kind, message):
    with pytest.raises(kind, match=message) as caught, naming_the_cause():
        raise error
    assert "OpenGL" not in str(caught.value)


def test_a_library_is_recognised_in_the_loaders_words():
    error = ImportError("libjack.so.0: cannot open shared object file: No such file or directory")
    assert str(missing_library(error)).startswith("The system library jack is missing.")
    assert missing_library(OSError("Psychtoolbox finds no keyboard")) == ""
