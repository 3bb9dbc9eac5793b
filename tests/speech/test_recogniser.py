import numpy as np
import pytest

from strooplab.speech.examples import clashes, read_examples, strays, take_fault
from strooplab.speech.recogniser import Recogniser
from strooplab.speech.sound import Sound, read_sound
from strooplab.speech.warping import alignment, distances
from support.sounds import RATE, cough, examples_of, in_noise, joined, louder, resampled, say, take

CONFUSION = "red blue yellow clap drum psst"


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="module")
def recogniser():
    return Recogniser(examples_of(CONFUSION))


@pytest.mark.parametrize(
    ("voice", "answers", "rate"),
    [
        ("en", CONFUSION, 48_000),
        ("en", CONFUSION, 11_025),
        ("de+f3", "rot blau gelb grün", 8_000),
        ("fr+m3", "rouge bleu jaune vert", 44_100),
    ],
)
def test_answers_are_recognised_at_another_rate_and_level_than_the_examples(
    voice, answers, rate, rng
):
    recogniser = Recogniser(examples_of(answers, voice))
    for answer in answers.split():
        sound = louder(in_noise(resampled(take(answer, rng, voice), rate), rng), 0.2)
        heard = recogniser.hear(sound)
        assert (heard.answer, heard.sure) == (answer, True)
        assert heard.confidence >= 0.5


@pytest.mark.parametrize("outside", ["cough", "green", "table", "wow"])
def test_a_sound_outside_the_set_is_unsure_and_still_has_a_guess(outside, recogniser, rng):
    heard = recogniser.hear(in_noise(take(outside, rng), rng))
    assert heard.doubt == "no-match"
    assert heard.answer in CONFUSION.split()
    assert heard.confidence < 0.5


def test_after_a_cough_the_word_is_guessed_and_timed_but_unsure(recogniser, rng):
    heard = recogniser.hear(in_noise(joined(cough(rng), 0.5, say("blue")), rng, delay=0.2))
    assert (heard.answer, heard.doubt) == ("blue", "several-sounds")
    assert heard.onset == pytest.approx(0.2 + 0.44 + 0.5, abs=0.003)


def test_a_sentence_and_a_silence_are_unsure(recogniser):
    assert recogniser.hear(say("red red red red red red red red red red")).doubt == "too-long"
    silence = recogniser.hear(Sound(np.zeros(RATE), RATE))
    assert (silence.answer, silence.onset, silence.doubt) == ("", None, "no-sound")


def test_one_answer_alone_is_told_from_other_sounds(rng):
    recogniser = Recogniser(examples_of("contra"))
    sure = [recogniser.hear(take(sound, rng)).sure for sound in ("contra", "cough", "oops")]
    assert sure == [True, False, False]


def test_examples_that_are_copies_of_one_take_still_work(rng):
    recogniser = Recogniser({word: [say(word)] * 3 for word in ("red", "blue")})
    heard = recogniser.hear(in_noise(say("blue", speed=150), rng))
    assert (heard.answer, heard.sure) == ("blue", True)


def test_answers_that_sound_the_same_clash_and_are_close_calls(rng):
    takes = examples_of("red blue")
    recogniser = Recogniser({**takes, "blew": [take("blue", rng) for _ in range(3)]})
    assert {clash.answer for clash in clashes(recogniser)} == {"blue", "blew"}
    assert recogniser.hear(say("blue")).doubt == "close-call"


def test_one_wrong_take_is_singled_out(recogniser, rng):
    assert clashes(recogniser) == strays(recogniser) == []
    takes = examples_of("red blue yellow")
    slipped = Recogniser({**takes, "red": [*takes["red"][:2], say("blue")]})
    assert [(c.answer, c.other, c.takes) for c in clashes(slipped)] == [("red", "blue", (2,))]
    coughed = Recogniser({"contra": [cough(rng), *examples_of("contra")["contra"][:2]]})
    assert strays(coughed) == [("contra", 0)]


def test_the_faults_of_a_take(rng):
    word = in_noise(say("red"), rng)
    assert take_fault(word) == ""
    assert take_fault(louder(word, 0.01)) == "too-quiet"
    assert take_fault(in_noise(say("red"), rng, below_db=8)) == "too-quiet"
    assert take_fault(louder(word, 12)) == "clipped"
    assert take_fault(joined(say("red"), 0.5, say("red"))) == "several-sounds"
    assert take_fault(say("red red red red red red red red red red")) == "too-long"


def test_warping_agrees_with_the_plain_recurrence(rng):
    first, templates = rng.normal(size=(7, 3)), [rng.normal(size=(n, 3)) for n in (1, 5, 11)]
    for template, found in zip(templates, distances(first, templates), strict=True):
        total = np.full((8, len(template) + 1), np.inf)
        total[0, 0] = 0
        for i, j in np.ndindex(7, len(template)):
            cost = np.linalg.norm(first[i] - template[j])
            stretched = min(total[i, j + 1], total[i + 1, j]) + cost + 0.15
            total[i + 1, j + 1] = min(total[i, j] + 2 * cost, stretched)
        assert found == pytest.approx(total[-1, -1] / (7 + len(template)))
    slow = np.repeat(first, 2, axis=0)
    assert alignment(first, slow) @ slow == pytest.approx(first)


def test_real_voices_meet_the_targets(reference_data):
    inside, outside = [], []
    for speaker in (reference_data / "speech").glob("*/"):
        recogniser = Recogniser(read_examples(speaker / "examples"))
        for path in speaker.glob("answers/*.wav"):
            heard, word = recogniser.hear(read_sound(path)), path.name.split("_")[0]
            (outside if word == "other" else inside).append((heard.answer == word, heard.sure))
    right, sure = np.array(inside).T
    assert right.mean() >= 0.97
    assert right[sure].mean() >= 0.99
    assert sure.mean() >= 0.85
    assert np.mean([sure for _, sure in outside]) < 0.5
