import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from support.command import ROOT
from support.marks import needs_psychopy
from support.sessions import rows_of


@needs_psychopy
@pytest.mark.window
@pytest.mark.journeys
def test_the_built_wheel_runs_the_demo_outside_the_checkout(tmp_path):
    source, dist, site = (tmp_path / name for name in ("source", "dist", "site"))
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "node_modules", "tests"))
    (source / "data" / "P001_stroop.csv").write_text("private")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", dist, source]
    subprocess.run(build, check=True, capture_output=True)
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        assert not [name for name in sdist.getnames() if "/data/P001" in name]
    with zipfile.ZipFile(next(dist.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    tables = [sorted(p.name for p in top.rglob("experiments/items/*")) for top in (site, source)]
    assert tables[0] == tables[1] != []

    env = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
    code = "import strooplab.cli as cli; print(cli.__file__); exit(cli.main())"
    done = subprocess.run(
        [sys.executable, "-c", code, "demo", "--out", "out"],
        env={**env, "PYTHONPATH": str(site)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith(str(site))
    (trials,) = (tmp_path / "out").glob("robot_*.csv")
    rows = rows_of(trials)
    assert {row["game"] for row in rows} == {"stroop", "confusion", "meschugge"}
    assert {(r["source"], r["timestamp"]) for r in rows if r["rt_ms"]} == {
        ("simulated", "psychtoolbox")
    }
    assert json.loads(trials.with_suffix(".json").read_text())["finished"] is True
    assert "Simulated" in (tmp_path / "out" / "report.html").read_text()
