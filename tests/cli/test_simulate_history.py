import json

import pytest

from strooplab.cli import main


def simulate(folder, *args):
    return main(["simulate", "--seed", "1", "--out", str(folder), *map(str, args)])


def test_trend_finds_what_was_planted_and_marks_it_as_simulated(tmp_path, capsys):
    flags = ("--days", 40, "--bad-days", 2, "--bad-day-ms", 200, "--days-off", 0.1)
    assert simulate(tmp_path, "daily", *flags, "--tag", "tea=-50") == 0
    announced = capsys.readouterr().out
    facts = [json.loads(path.read_text()) for path in tmp_path.glob("*.json")]
    planted = {each["session"] for each in facts if each["simulation"]["bad_day"]}
    assert 30 < len(facts) < 40
    assert len(planted) == 2
    assert all(session[:10] in announced for session in planted)

    main(["trend", str(tmp_path), "--json", "--out", str(tmp_path)])
    found = json.loads(capsys.readouterr().out)
    assert planted <= {s["session"] for s in found["sessions"] if s["verdict"] == "slower"}
    low, high = found["participants"]["sim001"]["tags"]["tea"]["ci95_ms"]
    assert low < -50 < high
    assert found["simulated"]
    assert "SIMULATED DATA" in (tmp_path / "trend.html").read_text()
    main(["trend", str(tmp_path)])
    assert "Simulated data" in capsys.readouterr().out


def test_a_seed_reproduces_a_history(tmp_path):
    def files(name):
        simulate(tmp_path / name, "stroop", "--days", 3, "--trials", 6, "--participants", 2)
        return {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}

    assert files("a") == files("b")
    assert len(list((tmp_path / "a").glob("*.csv"))) == 6


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--bad-days", 2], "add --days"),
        (["--days", 11, "--bad-days", 2], "room for 1"),
        (["--days", 5, "--curve", "powr"], "Did you mean 'power'"),
        (["--days", 20_000, "--participants", 100], "the limit is"),
    ],
)
def test_an_impossible_history_is_refused_before_any_file(tmp_path, capsys, args, message):
    assert simulate(tmp_path / "out", "stroop", *args) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
