"""Set strooplab up in .venv, then run it.

    python3 start.py demo     any strooplab command, with its flags
    python3 start.py test     the tests; further words go to pytest

This file uses only the standard library and old syntax, so that any Python can say what it needs.
"""

import hashlib
import os
import shutil
import subprocess
import sys

ROOT = os.path.dirname(os.path.abspath(__file__))
VENV = os.path.join(ROOT, ".venv")
PYTHON = os.path.join(VENV, *(("Scripts", "python.exe") if os.name == "nt" else ("bin", "python")))
SUPPORTED = ((3, 11), (3, 12))

# Debian's names.
WINDOW = ["libgl1", "libglu1-mesa", "libgl1-mesa-dri", "libfontconfig1"]
SOUND = ["libportaudio2"]
VIRTUAL_SCREEN = ["xvfb"]
BROWSER = ["chromium", "libatomic1"]  # Playwright's driver needs the second
AUDIO_STACK = ["pulseaudio", "pulseaudio-utils", "libasound2-plugins", "espeak-ng"]


def say(text):
    sys.stderr.write(text + "\n")
    sys.stderr.flush()


def need_supported_python():
    if sys.version_info[:2] in SUPPORTED:
        return
    names = ["python" + ".".join(map(str, version)) for version in SUPPORTED]
    which = getattr(shutil, "which", lambda name: None)
    found = [name for name in names if which(name) and succeeds([name, "-V"])]
    advice = "Install Python 3.12 (python.org, pyenv or uv), and start this file with it."
    if found:
        advice = "This machine has one. Run: " + " ".join([found[-1]] + sys.argv)
    sys.exit(
        "strooplab needs Python 3.11 or 3.12, since PsychoPy stops below 3.13. This is Python "
        + sys.version.split()[0]
        + ".\n"
        + advice
    )


def succeeds(command):
    with open(os.devnull, "w") as nowhere:
        return subprocess.call(command, stdout=nowhere, stderr=nowhere) == 0


def run(command, failure, **options):
    # Errors still show. The rest is hundreds of lines, ahead of the command's own output.
    if subprocess.call(command, stdout=subprocess.DEVNULL, **options) != 0:
        sys.exit(failure)


def system_packages(words):
    wanted = list(WINDOW)
    if words[:1] == ["test"]:
        wanted += VIRTUAL_SCREEN + SOUND + BROWSER + AUDIO_STACK
    elif not os.environ.get("DISPLAY") or "--robot" in words:
        wanted += VIRTUAL_SCREEN
    if "--voice" in words:
        wanted += SOUND
    if not os.path.exists(PYTHON) and not succeeds([sys.executable, "-c", "import ensurepip"]):
        wanted.append("python" + ".".join(map(str, sys.version_info[:2])) + "-venv")
    return wanted


def is_installed(package):
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ", package]
    return "installed" in subprocess.run(query, capture_output=True, text=True).stdout.split()


def install_system_packages(wanted):
    if not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return  # elsewhere, strooplab names a library when it misses one
    missing = [package for package in wanted if not is_installed(package)]
    if not missing:
        return
    script = "apt-get update && apt-get install -y --no-install-recommends " + " ".join(missing)
    by_hand = "Run this one command, then start again:\n  sudo sh -c '" + script + "'"
    as_root = []
    if os.geteuid() != 0:
        as_root = ["sudo", "-n"]
        if not (shutil.which("sudo") and succeeds(as_root + ["true"])):
            sys.exit("System packages are missing, and installing them needs root. " + by_hand)
    say("Installing system packages with apt-get: " + " ".join(missing))
    quietly = script.replace("apt-get", "apt-get -qq")
    command = as_root + ["env", "DEBIAN_FRONTEND=noninteractive", "sh", "-c", quietly]
    run(command, "apt-get failed. " + by_hand, stdin=subprocess.DEVNULL)


def install_python_packages(testing):
    """Install into .venv, unless it already holds what these two files ask for."""
    pins = os.path.join(ROOT, "constraints.txt")
    digest = hashlib.sha256(ROOT.encode())
    for path in (pins, os.path.join(ROOT, "pyproject.toml")):
        with open(path, "rb") as file:
            digest.update(file.read())
    stamps = [os.path.join(VENV, kind + digest.hexdigest()[:12]) for kind in ("dev-", "run-")]
    if any(map(os.path.exists, stamps[: 1 if testing else 2])):
        return
    say("Installing strooplab and PsychoPy into " + VENV + " (about 2 GB, a few minutes, once).")
    if not os.path.exists(PYTHON) or not succeeds([PYTHON, "-m", "pip", "--version"]):
        run([sys.executable, "-m", "venv", VENV], "Could not make the virtual environment " + VENV)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    target = ".[dev]" if testing else "."
    failure = "pip failed: see its message above. Starting again goes on from here."
    run(pip + ["--constraint", pins, "--editable", target], failure, cwd=ROOT)
    open(stamps[0 if testing else 1], "w").close()


def main(words):
    need_supported_python()
    if not words:
        sys.exit(__doc__.rpartition("\n\n")[0])
    testing = words[0] == "test"
    install_system_packages(system_packages(words))
    install_python_packages(testing)
    command = [PYTHON, "-m", "strooplab"] + words
    if testing:
        os.chdir(ROOT)
        # Most slow tests wait on a window or a browser, so more workers than cores pay off.
        command = [PYTHON, "-m", "pytest", "-n", "3", "--dist", "worksteal"] + words[1:]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
