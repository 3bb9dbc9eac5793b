"""Packed files, and links that lead nowhere."""

import gzip
import tempfile
import zipfile

import pytest

from strooplab.data.readers.core import archives
from strooplab.errors import StrooplabError
from strooplab.store.record import SessionRecord
from support.reading import read
from support.trial_files import ANSWER, answer, own_text, plain, save, table

SESSION = {"s.csv": own_text(), "s.json": '{"format": 1}'}


@pytest.fixture(autouse=True)
def nothing_stays_unpacked(tmp_path_factory, monkeypatch):
    scratch = tmp_path_factory.mktemp("scratch")
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    yield
    assert not list(scratch.iterdir())


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("packed", [["s.csv"], ["s.csv", "s.json"]])
def test_a_gzipped_session_keeps_its_json_file(tmp_path, packed):
    for name, text in SESSION.items():
        content = gzip.compress(text.encode()) if name in packed else text
        save(tmp_path / (name + ".gz" * (name in packed)), content)
    for path in (tmp_path, tmp_path / "s.csv.gz"):
        reading = read([path])
        assert (answer(reading), reading.notes, reading.warnings) == (ANSWER, (), ())
        assert reading.records == {str(tmp_path / "s.csv.gz"): SessionRecord.of({"format": 1})}


def test_a_gzipped_file_is_named_without_its_endings(read_file):
    reading = read_file(gzip.compress(table(plain(subject=None)).encode()), "ann.csv.gz")
    assert set(reading.trials["participant"]) == {"ann"}


def test_an_archive_is_read_as_a_folder(tmp_path):
    members = {f"study/{name}": text for name, text in SESSION.items()}
    members |= {"__MACOSX/study/._s.csv": "x", "study/a.pdf": "x"}
    members |= {"study/sample/.keep-apart": "", "study/sample/x.csv": table(plain())}
    archive = zipped(tmp_path / "study.zip", members)
    for path in (archive, tmp_path):
        reading = read([path])
        assert (answer(reading), reading.warnings) == (ANSWER, ())
        assert list(reading.records) == [str(archive / "study/s.csv")]


def test_an_archive_beside_its_contents_counts_once(tmp_path):
    zipped(tmp_path / "a.zip", SESSION)
    files = [save(tmp_path / name, text) for name, text in SESSION.items()]
    assert set(read([tmp_path]).trials["file"]) == {str(files[0])}


def test_a_member_stays_within_the_scratch_folder(tmp_path):
    archive = zipped(tmp_path / "a.zip", {"../../s.csv": own_text(), "b.zip": "x"})
    reading = read([archive])
    assert answer(reading) == ANSWER
    assert "archive within an archive" in reading.warnings[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv.gz", gzip.compress(own_text().encode())[:-30], "packed, and damaged"),
        ("a.zip", b"PK\x03\x04 and nothing more", "cannot be unpacked"),
        ("a.tar.gz", gzip.compress(b"x" * 600), "Unpack it first"),
    ],
    ids=["gzip", "zip", "tar"],
)
def test_what_cannot_be_unpacked_is_refused(read_file, name, content, message):
    with pytest.raises(StrooplabError, match=f"{name}: .*{message}"):
        read_file(content, name)


def test_limits(tmp_path, monkeypatch):
    huge = b"0" * 25_000_000
    for path in (
        save(tmp_path / "a.csv.gz", gzip.compress(huge)),
        zipped(tmp_path / "a.zip", {"a.csv": huge}),
    ):
        with pytest.raises(StrooplabError, match="200 times its size"):
            read([path])
    monkeypatch.setattr(archives, "MOST_UNPACKED_BYTES", len(own_text()) + 100)
    with pytest.raises(StrooplabError, match="together unpack"):
        read([zipped(tmp_path / f"{name}.zip", SESSION) for name in "bc"])


def test_a_dangling_link_is_named(tmp_path):
    save(tmp_path / "s.csv", own_text())
    for name in ("a.csv", "b.csv", "folder"):
        (tmp_path / name).symlink_to("gone")
    (warning,) = read([tmp_path]).warnings
    assert "folder: left out, as it is a link to gone" in warning
    assert "a.csv" in warning
    with pytest.raises(StrooplabError, match="is a link to gone"):
        read([tmp_path / "a.csv"])
