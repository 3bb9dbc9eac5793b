"""The short code and its QR code: the page's own script writes them, and Python reads them."""

import base64
import gzip
import io
import json
import zlib
from dataclasses import replace
from random import Random

import pytest
import segno
from PIL import Image

from strooplab.app.options.study_choice import StudyChoice
from strooplab.cli import main
from strooplab.errors import StrooplabError
from strooplab.web.common.bundling import bundled
from strooplab.web.published import site
from strooplab.web.published.codes import find_codes
from strooplab.web.published.deals import deal_all
from strooplab.web.published.inbox import content_of
from strooplab.web.published.pictures import texts_in_picture
from strooplab.web.published.result import scored
from support.classroom import analysed
from support.photographs import VIEWS, photograph
from support.published import FROZEN, collected, facts_of, rows_of

SHORT = FROZEN.with_name("published-2")
ONSETS = ("planned_onset_ms", "onset_ms", "duration_ms")
OUTCOME = """async ([text, session]) => {
  const [study, { deal, records, tries }] = [JSON.parse(text), session];
  const course = new modules["page/course"].Course(study, null, deal, records, tries);
  return modules["page/result"].outcomeOf(study, session, course);
}"""


@pytest.fixture(scope="module")
def script(chromium):
    page = chromium.new_page()
    page.add_script_tag(content=bundled(site.PAGE / "one_study.js"))
    yield page
    page.close()


def bare_page(choice, folder):
    """A page without its screens, which are slow to lay out and no part of any code."""
    study = site.study_json(deal_all(choice.load(), 1), site.PageSettings())
    packed = base64.b64encode(gzip.compress(content := json.dumps(study).encode())).decode()
    page = f'<meta content="{site.GENERATOR}"><script id="packed-study">{packed}</script>'
    (folder / "index.html").write_text(page)
    return json.loads(content)


def drawn_session(study, rng, clock_ms):
    """Of someone who errs, misses, calls and is disturbed, on a clock with such steps."""
    deal, records, tries = rng.randrange(len(study["deals"])), [], []
    calls = "meschugge-1988" in study["parts"]
    blocks = study["deals"][deal]["blocks"]
    for block in (b for place, b in enumerate(blocks) if not place or b["phase"] == "test"):
        for size in (3, 20) if "criterion" in block else (None,):
            displays = [study["displays"][i] for i in block["displays"][:size]]
            tries += [{"trials": len(displays), "whole": size == 20}] if size else []
            for display in displays:
                offered = [*filter(None, display["right"])]
                answer = rng.choice(offered) if offered and rng.random() < 0.9 else ""
                rt_ms = clock_ms * round(rng.uniform(250, 1900) / clock_ms) if answer else None
                late, onset = rng.random() < 0.15, 2000.3 * len(records)
                flags = ["late-onset"] if late else []
                records.append(
                    {
                        "answer": answer,
                        "rt_ms": rt_ms,
                        "call_ms": rt_ms / 2 if calls and answer and rng.random() < 0.3 else None,
                        "input": "touch" if answer else "",
                        "timestamp": "browser-event",
                        "flags": flags
                        + [f for f in ("early-press", "resumed") if rng.random() < 0.04],
                        "dropped_frames": rng.randint(1, 3) if late else 0,
                        "onset_ms": onset,
                        "planned_onset_ms": onset - (20 if late else 1),
                        "duration_ms": rt_ms and rt_ms + 9,
                        "apart_ms": rng.uniform(90, 110)
                        if "soa_ms" in display["stimulus"]
                        else None,
                    }
                )
    device = {"width_px": 390, "height_px": 750, "refresh_hz": 60, "touch": True}
    return {
        "id": rng.randbytes(8).hex(),
        "page": study["id"],
        "deal": deal,
        "number": deal + 1,
        "participant": "Léopard-123456",
        "fromAddress": [],
        "facts": {"session": "2027-01-05T10:11:12.123+01:00", "device": device},
        "records": records,
        "tries": tries,
    }


def result_of(code, *pages):
    return scored(content_of(next(find_codes(code)), pages))


@pytest.mark.parametrize(
    "choice",
    [
        StudyChoice("stroop", trials=48, practice=8),
        *(
            pytest.param(choice, marks=pytest.mark.journeys)
            for choice in (
                StudyChoice("meschugge-1988", trials=48, practice=8),  # with calls
                StudyChoice("soa", trials=48, practice=0),
                StudyChoice("emotional", trials=24, practice=0),  # two parts, in either order
                StudyChoice("stroop-squared"),  # against the clock, with interrupted tries
            )
        ),
    ],
    ids=lambda choice: choice.target,
)
def test_a_short_code_is_the_long_one_without_the_onsets(script, tmp_path, choice):
    study, rng = bare_page(choice, tmp_path), Random(1)
    for clock_ms in (1, 0.1, 0.005, 0.001):
        outcome = script.evaluate(OUTCOME, [json.dumps(study), drawn_session(study, rng, clock_ms)])
        long, short = result_of(outcome["code"]), result_of(outcome["short"], tmp_path)
        assert long.finished and all(row.onset_ms is not None for row in long.rows)
        assert short.rows == [replace(row, **dict.fromkeys(ONSETS)) for row in long.rows]
        whole, own = long.record().content, short.record().content
        assert own == whole | {"handed_in": whole["handed_in"] | {"minutes": None, "short": True}}
        assert len(outcome["short"]) <= 700 or choice.target != "stroop"


def test_the_qr_code_is_segnos_in_every_size(script):
    for version in range(10, 27):
        # A text that leaves no room for padding, in which encoders may differ.
        room = segno.consts.SYMBOL_CAPACITY[version][segno.consts.ERROR_LEVEL_M] - 15
        length = 2 * (room // 11) + (room % 11 >= 6)
        text = "".join(Random(version).choices("0123456789ABCXYZ", k=length))
        expected = segno.make_qr(text, "m", version, "alphanumeric", mask=0, boost_error=False)
        own = script.evaluate('text => modules["page/qr"].qrModules(text)', text)
        assert own == [list(row) for row in expected.matrix], version
    assert script.evaluate('text => modules["page/qr"].qrModules(text)', text + "A") is None


def frozen_code():
    return (SHORT / "short.txt").read_text().strip()


def test_the_stored_short_code_gives_the_analysis_of_its_long_code(tmp_path):
    done = collected(tmp_path / "short", SHORT / "short.txt", page=[SHORT])
    (long,) = collected(tmp_path / "long", SHORT / "long.txt").sessions
    assert "not when each stimulus came and went" in str(done.warnings[0])
    assert rows_of(done.sessions[0]) == [row | dict.fromkeys(ONSETS, "") for row in rows_of(long)]
    assert facts_of(done.sessions[0])["steps"] == facts_of(long)["steps"]
    assert analysed(tmp_path / "short") == analysed(tmp_path / "long")
    again = collected(tmp_path / "short", SHORT / "long.txt", SHORT / "screen.png", page=[SHORT])
    assert (again.repeats, again.warnings, again.damaged) == (2, [], [])


def test_no_changed_or_missing_character_goes_unnoticed():
    code = frozen_code()
    # The last character has bits to spare.
    for at in range(len("STROOPLAB2CODE"), len(code) - len("0END") - 1):
        changed = code[:at] + ("A" if code[at] != "A" else "B") + code[at + 1 :]
        for damaged in (changed, code[:at] + code[at + 1 :], code[:at]):
            with pytest.raises(StrooplabError, match=r"changed or lost|cut short"):
                result_of(damaged, SHORT)


def test_bytes_with_a_right_checksum_are_read_or_refused():
    content, rng, refused = next(find_codes(frozen_code())).content()[:-4], Random(1), 0
    for _ in range(150):
        own = bytearray(content)
        own[rng.randrange(14, len(own))] = rng.randrange(256)
        signs = base64.b32encode(own + zlib.crc32(own).to_bytes(4)).decode().rstrip("=")
        try:
            result_of(f"STROOPLAB2CODE{signs}0END", SHORT)
        except StrooplabError:
            refused += 1
    assert 20 < refused < 150


def test_a_short_code_is_read_with_its_own_page_alone(tmp_path, capsys):
    words = ["collect", frozen_code(), "--out", str(tmp_path)]
    for pages in ([], ["--page", str(FROZEN)]):
        assert main([*words, *pages]) == 1
        assert (
            "the page that made it is not here. Name that page with --page"
            in capsys.readouterr().err
        )
    assert main([*words, "--page", str(tmp_path / "none")]) != 0
    assert not list(tmp_path.glob("*.csv"))
    assert main([*words, "--page", str(FROZEN), "--page", str(SHORT / "index.html")]) == 0


@pytest.mark.parametrize("view", VIEWS)
def test_a_phone_is_read_however_it_is_held(view):
    picture = photograph((SHORT / "screen.png").read_bytes(), view)
    assert texts_in_picture(picture) == [frozen_code()]


def test_a_folder_may_hold_the_page_among_photographs_of_which_some_fail(tmp_path):
    folder = tmp_path / "photos"
    folder.mkdir()
    (folder / "index.html").write_bytes((SHORT / "index.html").read_bytes())
    picture = photograph((SHORT / "screen.png").read_bytes(), "tilted")
    Image.open(io.BytesIO(picture)).resize((4032, 2268)).save(folder / "IMG_1.JPG")
    Image.new("L", (99, 99)).save(folder / "IMG_2.png")
    (folder / "IMG_3.HEIC").write_bytes(b"\0\0\0\x18ftypheic")
    done = collected(tmp_path / "out", folder)
    assert len(done.sessions) == 1
    first, second = map(str, done.damaged)
    assert "IMG_2.png: no result's QR code" in first
    assert "IMG_3.HEIC: the picture cannot be opened" in second
