"""start.py, on machines that lack something. apt-get and its kin are stand-ins that keep a log."""

import os
import subprocess
import sys

from support.command import ROOT


def start(change, path, *words):
    code = f"import os, runpy, sys\n{change}\nrunpy.run_path('start.py', run_name='__main__')"
    command = [sys.executable, "-c", code, *words]
    env = {"PATH": os.pathsep.join([str(path), "/usr/bin", "/bin"])}
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)


def bare_debian(folder):
    for name, body in (("dpkg-query", ""), ("sudo", ""), ("apt-get", f'echo "$@" >> {folder}/log')):
        (folder / name).write_text(f"#!/bin/sh\n{body}\nexit 1\n")
        (folder / name).chmod(0o755)
    return folder


def test_an_unsupported_python_is_named(tmp_path):
    done = start("sys.version_info = (3, 13, 0); sys.version = '3.13.0'", tmp_path, "demo")
    assert done.returncode == 1
    assert "needs Python 3.11 or 3.12" in done.stderr
    assert "This is Python 3.13.0" in done.stderr


def test_without_the_rights_it_prints_the_one_command(tmp_path):
    done = start("os.geteuid = lambda: 1000", bare_debian(tmp_path), "demo")
    assert done.returncode == 1
    (command,) = (line for line in done.stderr.splitlines() if "apt-get install" in line)
    assert command.strip().startswith("sudo ")
    assert {"libgl1", "xvfb'"} <= set(command.split())
    assert not (tmp_path / "log").exists()


def test_with_the_rights_it_says_what_it_installs_and_stops_if_that_fails(tmp_path):
    done = start("os.geteuid = lambda: 0", bare_debian(tmp_path), "test")
    assert done.returncode == 1
    assert done.stderr.startswith("Installing system packages with apt-get: libgl1")
    assert "apt-get failed" in done.stderr
    assert (tmp_path / "log").read_text() == "-qq update\n"
