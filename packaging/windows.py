"""Build the Windows installer and the portable ZIP, each with its own Python. Run it on Linux.

Usage: python packaging/windows.py --out DIR
It needs micromamba, for conda-forge's Windows Python, and NSIS (Debian's package nsis).
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
sys.path.insert(0, str(ROOT))

from bootstrap import prepare, pythons, system
from bootstrap.pip_settings import for_uv, pip_settings

# Bytecode is made by this Python, so the download has the same version.
PYTHON = "{}.{}".format(*sys.version_info)
MOST_BYTES = 300_000_000
# Windows takes 260 characters in a path, and the user's own folder needs the rest.
LONGEST_PATH = 150
PACKAGES = "python/Lib/site-packages"
# start.py installs with these. The download installs nothing.
BUILD_TOOLS = r"(uv|hatchling|editables|trove-classifiers|pathspec|pluggy)=="
# What a session never opens: PsychoPy's own editor, tests, headers and debugging symbols.
UNUSED_IN_PYTHON = ("pip", "setuptools", "wheel", "packaging", "tk", "ca-certificates", "tzdata")
UNUSED = (
    *(f"python/{name}" for name in ("conda-meta", "Library", "Scripts", "Tools", "include")),
    *(f"python/{name}" for name in ("bin", "etc", "lib", "libs", "share", "DLLs/_tkinter.pyd")),
    *(f"python/Lib/{name}" for name in ("test", "idlelib", "ensurepip", "tkinter", "turtledemo")),
    *(f"{PACKAGES}/psychopy/{name}" for name in ("app", "demos")),
    *(f"{PACKAGES}/{name}" for name in ("bin", "pyarrow/include", "**/tests")),
    f"{PACKAGES}/*.dist-info/direct_url.json",  # it names a folder of the machine that built it
    *("**/*.pdb", "**/*.lib", "**/*.pyi", "**/__pycache__"),
)


def run(*words, **options):
    if subprocess.run(list(map(str, words)), **options).returncode:
        sys.exit(f"This step failed: {' '.join(map(str, words))}")


def remove(path):
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def add_python(app):
    """Returns the name, version and licence of each part."""
    python = app / "python"
    target = ("--prefix", python, "--platform", "win-64", "--override-channels")
    run("micromamba", "create", "-yq", *target, "-c", "conda-forge", f"python={PYTHON}")
    parts = []
    for record in sorted(python.glob("conda-meta/*.json")):
        part = json.loads(record.read_bytes())
        if part["name"] in UNUSED_IN_PYTHON:
            for name in part["files"]:
                remove(python / name)
            continue
        parts.append((part["name"], part["version"], part["license"]))
        if (texts := Path(part["extracted_package_dir"], "info", "licenses")).is_dir():
            shutil.copytree(texts, app / "licences" / part["name"])
    # Without conda's changes to the PATH, Windows finds a library only beside what loads it.
    for library in python.glob("Library/bin/*.dll"):
        if not (python / library.name).exists():
            shutil.copy(library, python / "DLLs")
    remove(app / PACKAGES)
    return parts


def add_packages(app, scratch):
    """The pins that start.py installs, and strooplab. Returns what `add_python` does."""
    pins = (ROOT / "requirements" / "run.txt").read_text().splitlines()
    wanted = scratch / "pins.txt"
    wanted.write_text("\n".join(pin for pin in pins if not re.match(BUILD_TOOLS, pin)))
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", scratch, cwd=ROOT)
    # A local folder of wheels for Linux would hide those that hold the libraries for Windows.
    settings = pip_settings(sys.executable)
    own = {name: settings[name] for name in settings.keys() - {"extra-index-url", "find-links"}}
    flags, env = for_uv(own, os.environ)
    flags += ["--quiet", "--no-deps", "--only-binary", ":all:", "--link-mode", "copy"]
    flags += ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON]
    install = (sys.executable, "-m", "uv", "pip", "install", "--target", app / PACKAGES, *flags)
    run(*install, "-r", wanted, *scratch.glob("*.whl"), env=env)
    for library in ("_soundfile_data", "_sounddevice_data"):
        if not (app / PACKAGES / library).is_dir():
            sys.exit(f"The wheel that should hold {library} is not the one for Windows.")
    return [licensed(app, package) for package in distributions(path=[str(app / PACKAGES)])]


def licensed(app, package):
    """Copy the package's licence texts to where a reader finds them."""
    about = package.metadata
    for file in package.files:
        if re.match(r"(?i)licen[sc]e|copying|notice", file.name) and ".py" not in file.suffix:
            copy = app / "licences" / about["Name"] / "-".join(file.parts[1:] or file.parts)[-70:]
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file.locate(), copy)
    classes = [line for line in about.get_all("Classifier", []) if line.startswith("License")]
    names = [about["License-Expression"], *classes, about["License"], "see its files"]
    name = next(filter(None, names)).split(" :: ")[-1].splitlines()[0][:80]
    # A few wheels hold no licence text, so their project's address must lead to it.
    address = about["Home-page"] or (about["Project-URL"] or "").rpartition(" ")[2]
    return about["Name"], about["Version"], f"{name} {address}".strip()


def list_licences(app, parts):
    lines = [
        "strooplab is free software under the GNU GPL, version 3 or later: see LICENSE.txt.",
        f"Its source is in {PACKAGES}/strooplab. It comes with the parts below, each under its own",
        "licence. The texts that they supply are in the folders beside this file.",
        "",
    ]
    for name, version, licence in sorted(parts, key=lambda part: part[0].lower()):
        lines.append(f"{name} {version}: {licence}")
    (app / "licences" / "README.txt").write_text("\n".join(lines), "utf-8", newline="\r\n")
    shutil.copy(ROOT / "LICENSE", app / "LICENSE.txt")


def draw_icon(path):
    """From the start page's. The installer's side picture gets the same name, with .bmp."""
    from PIL import Image, ImageDraw

    image, scale = Image.new("RGBA", (1024, 1024)), 32
    for shape in ElementTree.parse(ROOT / "src/strooplab/home/page/icon.svg").getroot():
        x, y, width, height, radius = (
            float(shape.get(name)) * scale for name in ("x", "y", "width", "height", "rx")
        )
        box = (x, y, x + width, y + height)
        ImageDraw.Draw(image).rounded_rectangle(box, radius, shape.get("fill"))
    image.save(path)
    side, small = Image.new("RGB", (164, 314), "#f3f4f6"), image.resize((96, 96))
    side.paste(small, (34, 40), small)
    side.save(f"{path}.bmp")


def nsis(script, **values):
    defines = (f"-D{name}={value}" for name, value in values.items())
    run("makensis", "-V2", "-INPUTCHARSET", "UTF8", *defines, HERE / script)


def assemble(app, scratch, icon):
    """The folder that both downloads hold. Returns strooplab's version."""
    parts = [*add_python(app), *add_packages(app, scratch)]
    list_licences(app, parts)
    for pattern in UNUSED:
        for path in list(app.glob(pattern)):
            remove(path)
    for name in ("launch.py", "strooplab-command.cmd"):
        shutil.copy(HERE / name, app)
    nsis("launcher.nsi", OUT=app / "strooplab.exe", ICON=icon)
    # A ZIP changes the files' times, so bytecode that goes by them would be made anew on a slow
    # stick. Some packages hold files that are not meant to compile, which is no fault.
    flags = ["-qq", "-j0", "--invalidation-mode", "unchecked-hash", "-s", app]
    subprocess.run([sys.executable, "-W", "ignore", "-m", "compileall", *flags, app / "python"])
    longest = max((str(path.relative_to(app)) for path in app.rglob("*")), key=len)
    if len(longest) > LONGEST_PATH:
        sys.exit(f"This path is too long for some users' folders: {longest}")
    return next(version for name, version, _ in parts if name == "strooplab")


def build(out):
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        app, icon = scratch / "strooplab", scratch / "icon.ico"
        draw_icon(icon)
        version = assemble(app, scratch, icon)
        name = f"strooplab-{version}-windows"
        setup, portable = scratch / f"{name}-setup.exe", scratch / f"{name}.zip"
        nsis("installer.nsi", OUT=setup, ICON=icon, APP=app, VERSION=version)
        shutil.make_archive(str(portable.with_suffix("")), "zip", scratch, app.name)
        for file in (setup, portable):
            if file.stat().st_size > MOST_BYTES:
                sys.exit(f"{file.name} is larger than {MOST_BYTES // 10**6} MB.")
            print(f"{out / file.name}: {file.stat().st_size / 1e6:.0f} MB")
            shutil.move(file, out / file.name)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    out = parser.parse_args().out
    if not find_spec("uv"):
        python = prepare(["--version"])
        os.execv(python, [python, *sys.argv])
    if PYTHON not in pythons.WITH_WINDOW:
        sys.exit(f"PsychoPy does not run on Python {PYTHON}. Build with 3.11 or 3.12.")
    if not shutil.which("micromamba"):
        sys.exit("A Windows Python needs micromamba, which is not on the PATH.")
    if not shutil.which("makensis"):
        system.install(["nsis"])
    try:
        out.mkdir(parents=True, exist_ok=True)
        build(out)
    except OSError as error:
        sys.exit(f"The download could not be built: {error}")


if __name__ == "__main__":
    main()
