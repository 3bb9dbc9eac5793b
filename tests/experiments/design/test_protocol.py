import json

import pytest

from strooplab.errors import StrooplabError
from strooplab.experiments.design.display_contexts import check_drawable
from strooplab.experiments.design.plan import make_plan
from strooplab.experiments.design.study import load_study, restored, stored
from support.command import ROOT

PART = '[[part]]\nvariant = "stroop"\n'


@pytest.fixture
def study(tmp_path):
    def load(text, **overrides):
        path = tmp_path / "study.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        loaded = load_study(str(path), overrides)
        check_drawable(loaded)
        return loaded

    return load


@pytest.mark.parametrize(
    "path", sorted((ROOT / "experiments").glob("*.toml")), ids=lambda p: p.stem
)
def test_each_ready_protocol_can_be_run_and_stored(path):
    loaded = load_study(path.stem)
    check_drawable(loaded)
    again = restored(json.loads(json.dumps(stored(loaded))), "")
    assert make_plan(again, 1).next_block([]).trials == make_plan(loaded, 1).next_block([]).trials


def test_flags_win_over_parts_parts_over_the_top_and_the_top_over_the_variant(study):
    text = f"trials = 20\ndeadline_ms = 900\n{PART}trials = 30\npractice = 5\n{PART}"
    first, second = (task.design for task in study(text, practice=2).tasks)
    assert (first.trials, first.practice, first.deadline_ms) == (30, 2, 900)
    assert (second.trials, second.fixation_ms) == (20, (500, 500))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"trails = 5\n{PART}", "unknown key 'trails'. Did you mean 'trials'?"),
        (f"{PART}dedline_ms = 5", "unknown key 'part[1].dedline_ms'. Did you mean 'deadline_ms'?"),
        (f"{PART}language = 'de'", "It belongs at the top of the file"),
        (f"{PART}[markers]\nseriel = 'x'", "'markers.seriel'. Did you mean 'serial'?"),
        (f"{PART}settings = {{ no_repeat = true }}", "Did you mean 'no_repeats'?"),
        (f"{PART}shares = {{ congruant = 1 }}", "Did you mean 'congruent'?"),
        (f"{PART}shares = {{ congruent = 0 }}", "are all zero"),
        (
            f"{PART}trials = 10001",
            "'part[1].trials' is '10001': it should be less than or equal to 10000",
        ),
        (f"{PART}marker = 101", "'part[1].marker' is '101': it is the code of a response"),
        (
            f"{PART}marker = {{ neutral = 0 }}",
            "toml: 'part[1].marker.neutral' is '0': it should be",
        ),
        (f"{PART}gap_ms = 'a'", "'part[1].gap_ms' is 'a': it should be a number."),
        (f"{PART}trials = true", "should be a number"),
        (f"{PART}gap_ms = [600, 400]", "[shortest, longest]"),
        (f"{PART}fixation_ms = 0.5", "milliseconds, not seconds"),
        (f"{PART}deadline_ms = nan", "finite"),
        (f"{PART}feedback = 'alway'", "'practice', 'always' or 'never'"),
        (f"{PART}keys = ['d', 'f']", "must name 4 keys"),
        (f"{PART}keys = ['d', 'f', 'j', 'escape']", "unknown key 'escape'"),
        (f"{PART}keys = ['d', 'f', 'j', 'J']", "names a key twice"),
        ("[[part]]\nvariant = 'strop'", "no variant 'strop'. Did you mean 'stroop'?"),
        ("[[part]]\ntrials = 3", "the key 'part[1].variant' is missing"),
        ("variant = 'stroop'", "[[part]]"),
        ("", "[[part]]"),
        (f"format = 2\n{PART}", "'format' is '2'"),
        (f"language = 'it'\n{PART}", "de, en, es, fr, nl"),
        (f"palette = 'colorblind'\n{PART}", "Did you mean 'colour-blind'?"),
        (f"questions = ['agee']\n{PART}", "Did you mean 'age'"),
        (f"{PART}{PART}legend = 'words'", "two parts of stroop differ in 'legend'"),
        (f"{PART}settings = {{ rule = 'word' }}", "this would not be stroop"),
        (f"{PART}colours = ['red', 'blue']", "settings = { colours = ... }"),
        (f"{PART}[colours]\nred = '#000000'", "too like the background"),
        (f"unrelated_words = ['Red']\n{PART}", "one of the colour words"),
        ("[[part]]\nvariant = 'meschugge'", "meschugge-1988, meschugge-2009"),
        (f"```toml\n{PART}```", "Remove the lines of ```"),
        (f"title = “x”\n{PART}", "straight quotes"),
        (f"{PART}[words]\nred = '赤'", "has no 赤 (U+8D64)"),
        (f"consent = '同意'\n{PART}", "'font'"),
        (f"font = 'none.ttf'\n{PART}", "none.ttf is missing"),
        (f"{PART}[words]\nred = 'BLUE'", "the same word"),
        (f"{PART}[words]\nred = '=1+1'", "'words.red'"),
        (f"{PART}[colours]\nred = 'crimson'", "#a050ff"),
        (f"{PART}[colours]\npink = '#ff88cc'", "no part uses the colour 'pink'"),
        (f"{PART}settings = {{ colours = ['red', 'blue', 'pink', 'green'] }}", "[colours]"),
        (f"{PART}[texts]\n'session.thank' = 'x'", "Did you mean 'session.thanks'?"),
        (f"{PART}[texts]\n'session.code' = '{{code.__class__}}'", "placeholders"),
        ("#" * 1_000_001, "limit of 1,000,000 bytes"),
    ],
    ids=lambda value: value[-30:],
)
def test_an_error_names_its_cause(study, text, message):
    with pytest.raises(StrooplabError) as error:
        study(text)
    assert message in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_protocol_reads_the_same_however_it_was_saved(study, encoding, newline):
    text = f'consent = """Grüße\nà tous"""\n{PART}'.replace("\n", newline)
    assert study(text.encode(encoding)).protocol.consent == "Grüße\nà tous"


def test_case_and_quoted_numbers_change_nothing(study):
    clean = study(f"language = 'de'\n{PART}trials = 8\ngap_ms = [10, 20]")
    typed = study(
        f"language = 'DE '\n{PART.replace('stroop', 'Stroop')}trials = '8'\ngap_ms = ['10', '20']"
    )
    assert typed.protocol == clean.protocol


def test_one_fault_gives_one_message(study):
    with pytest.raises(StrooplabError) as error:
        study(f"{PART}trials = 0")
    assert "\n" not in str(error.value)


def test_a_named_part_is_a_variant_of_its_own_also_when_resumed(study):
    loaded = study(f"{PART}{PART}name = 'reading'\nsettings = {{ rule = 'word' }}")
    for each in (loaded, restored(json.loads(json.dumps(stored(loaded))), "")):
        assert [(t.variant.name, t.game.rule) for t in each.tasks] == [
            ("stroop", "colour"),
            ("reading", "word"),
        ]


def test_own_colours_and_words(study):
    loaded = study(
        f"{PART}settings = {{ colours = ['pink', 'blue'] }}\nkeys = ['f', 'j']\n"
        "[colours]\npink = '#FF88cc'\n[words]\npink = 'РОЗОВЫЙ'"
    )
    answers = {t.stimulus.colour for t in make_plan(loaded, 1).blocks(0, "test")[0]}
    assert answers == {"pink", "blue"}


def test_a_new_variant_is_a_toml_file(study, tmp_path):
    (tmp_path / "quick.toml").write_text(
        'extends = "meschugge-word"\n[settings]\nedition = 1988\n[design]\ndeadline_ms = 1500\n'
    )
    for loaded in (
        study('[[part]]\nvariant = "quick.toml"'),
        load_study(str(tmp_path / "quick.toml")),
    ):
        (task,) = loaded.tasks
        assert (task.variant.name, task.game.die, task.game.edition) == ("quick", "word", 1988)
        assert (task.design.deadline_ms, task.design.fixation_ms) == (1500, (800, 800))
