import csv

import numpy as np
import pytest
import soundfile

from strooplab.cli import main
from support.sounds import examples_of, in_noise, resampled, say


@pytest.fixture
def examples(tmp_path):
    for answer, takes in examples_of("rot grün blau", "de").items():
        (tmp_path / "examples" / answer).mkdir(parents=True)
        (tmp_path / "examples" / answer / "._1.wav").write_text("left by macOS")
        for number, take in enumerate(takes):
            soundfile.write(
                tmp_path / "examples" / answer / f"{number}.WAV", take.samples, take.rate
            )
    return tmp_path / "examples"


def score(capsys, examples, *files):
    code = main(["score-audio", "--examples", str(examples), *map(str, files)])
    out, err = capsys.readouterr()
    return code, list(csv.DictReader(out.splitlines())), err


@pytest.mark.parametrize(
    ("rate", "subtype"), [(8_000, "PCM_16"), (44_100, "PCM_24"), (48_000, "FLOAT")]
)
def test_a_stereo_file_with_one_dead_channel_is_scored(rate, subtype, examples, tmp_path, capsys):
    sound = in_noise(resampled(say("grün", "de"), rate), np.random.default_rng(0), delay=0.612)
    path = tmp_path / "a, b.wav"
    soundfile.write(path, np.c_[0 * sound.samples, sound.samples], rate, subtype)
    code, (row,), err = score(capsys, examples, path)
    assert (code, err) == (0, "")
    assert list(row) == ["file", "response", "onset_ms", "confidence", "sure"]
    assert (row["file"], row["response"], row["sure"]) == (str(path), "grün", "1")
    assert float(row["onset_ms"]) == pytest.approx(612, abs=2)


def test_bad_files_are_named_and_the_rest_are_scored(examples, tmp_path, capsys):
    (tmp_path / "text.wav").write_text("no sound")
    soundfile.write(tmp_path / "silent.wav", np.zeros(8000), 8000)
    soundfile.write(tmp_path / "empty.wav", np.zeros(0), 8000)
    soundfile.write(tmp_path / "long.wav", np.zeros(8000 * 121), 8000)
    soundfile.write(tmp_path / "slow.wav", np.zeros(100), 100)
    soundfile.write(tmp_path / "nan.wav", np.full(8000, np.nan), 8000, "FLOAT")
    names = ("text", "gone", "long", "slow", "nan", "silent", "empty")
    code, rows, err = score(capsys, examples, *(tmp_path / f"{name}.wav" for name in names))
    assert code == 1
    assert [(r["response"], r["onset_ms"], r["sure"]) for r in rows] == [("", "", "0")] * 2
    causes = ("no sound file", "No such file", "longer than 120 s", "100 Hz", "not numbers")
    for line, name, cause in zip(err.splitlines(), names[:5], causes, strict=True):
        assert f"{name}.wav" in line
        assert cause in line


def test_a_folder_of_examples_that_will_not_do(examples, capsys):
    assert "no such folder" in score(capsys, examples / "gone", "x.wav")[2]
    assert "a folder of takes per answer" in score(capsys, examples / "rot", "x.wav")[2]
    (examples / "gelb").mkdir()
    assert "0 sound files" in score(capsys, examples, "x.wav")[2]
    soundfile.write(examples / "gelb" / "1.wav", np.zeros(8000), 8000)
    assert "this example is silent" in score(capsys, examples, "x.wav")[2]
    (examples / "gelb" / "1.wav").write_bytes((examples / "rot" / "1.WAV").read_bytes())
    code, _, err = score(capsys, examples, examples / "blau" / "1.WAV")
    assert code == 0
    assert "fewer than 3 takes of gelb" in err
