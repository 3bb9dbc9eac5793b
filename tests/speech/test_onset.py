import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strooplab.speech.onset import find_sounds, sounds_in_file
from strooplab.speech.sound import Sound
from support.sounds import RATE, clap, in_noise, joined, key_click, louder, resampled, say, take

WORDS = ["six", "five", "three", "red", "blue", "yellow", "green", "clap", "drum", "psst"]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def starts(sound, presses=()):
    return [span.start for span in find_sounds(sound, presses)]


@settings(max_examples=40)
@given(
    st.sampled_from(WORDS),
    st.sampled_from([8_000, 16_000, 44_100, 48_000, 96_000]),
    st.floats(0.05, 2),
    st.floats(0.02, 1),
)
def test_a_delay_in_noise_moves_the_onset_by_as_much(word, rate, delay, gain):
    rng = np.random.default_rng(1)
    sound = resampled(take(word, rng), rate)
    (plain,), (late,) = starts(sound), starts(louder(in_noise(sound, rng, delay), gain))
    assert late - plain == pytest.approx(delay, abs=0.002)


@pytest.mark.parametrize("word", ["six", "five", "psst"])
def test_a_soft_beginning_counts_even_over_a_loud_hum(word, rng):
    sound = in_noise(take(word, rng), rng, delay=0.5)
    hum = 0.01 * np.sin(2 * np.pi * 120 * np.arange(len(sound.samples)) / RATE)
    assert starts(Sound(sound.samples + hum + 0.1, RATE)) == [pytest.approx(0.5, abs=0.003)]


def test_a_trimmed_recording_begins_at_once_and_so_does_one_padded_with_zeros():
    assert starts(say("six")) == [pytest.approx(0, abs=0.001)]
    assert starts(joined(0.4, say("six"), 0.4)) == [pytest.approx(0.4, abs=0.001)]


def test_a_steady_whistle_is_a_sound(rng):
    whistle = Sound(0.3 * np.sin(2 * np.pi * 1500 * np.arange(RATE // 2) / RATE), RATE)
    for sound in (joined(0.3, whistle, 0.3), in_noise(whistle, rng, 0.3)):
        assert starts(sound) == [pytest.approx(0.3, abs=0.001)]
    assert [span.start for span in sounds_in_file(whistle)] == [0]


@pytest.mark.parametrize("seed", range(8))
def test_a_rumbling_room_is_no_sound_and_makes_no_onset_early(seed):
    word = joined(1, say("red"), 0.3).samples
    spectrum = np.fft.rfft(np.random.default_rng(seed).normal(size=len(word)))
    rumble = np.fft.irfft(spectrum / np.fft.rfftfreq(len(word), 1 / RATE).clip(60) ** 2, len(word))
    rumble *= 0.004 / rumble.std()
    assert starts(Sound(rumble, RATE)) == []
    swell = 1.4 ** np.sin(np.arange(len(word)) / RATE * 11 + seed)
    assert starts(Sound(word + rumble * swell, RATE)) == [pytest.approx(1, abs=0.01)]


def test_a_noise_gate_that_opens_early_is_no_onset(rng):
    gated = in_noise(say("red"), rng, delay=0.2, below_db=30, tail=0.1)
    assert starts(in_noise(gated, rng, 0.5, below_db=60)) == [pytest.approx(0.7, abs=0.002)]


@pytest.mark.parametrize("length", [0, 1, 50, 500, 5 * RATE])
def test_silence_holds_no_sound(length):
    assert starts(Sound(np.zeros(length), RATE)) == []


@pytest.mark.parametrize("level", [1e-5, 0.003, 0.1])
def test_steady_noise_holds_no_sound(level, rng):
    assert starts(Sound(rng.normal(0, level, 3 * RATE), RATE)) == []


def test_a_lip_smack_before_the_word_is_passed_over(rng):
    smack = louder(clap(rng), 0.03).between(0, 0.02)
    sound = in_noise(joined(smack, 0.13, say("red")), rng, delay=0.3)
    assert starts(sound) == [pytest.approx(0.45, abs=0.002)]


def test_a_pause_parts_two_sounds_and_a_closure_does_not(rng):
    assert len(starts(in_noise(joined(say("red"), 0.4, say("blue")), rng))) == 2
    assert len(starts(in_noise(take("drum", rng), rng))) == 1


def test_the_clatter_of_a_key_is_left_out_but_a_word_at_a_key_press_is_not(rng):
    click = key_click(rng)
    sound = in_noise(joined(click, 0.05, say("red")), rng, delay=0.5)
    assert starts(sound) == [pytest.approx(0.5, abs=0.002)]
    assert starts(sound, [0.51]) == [pytest.approx(0.55 + click.seconds, abs=0.002)]
    assert starts(in_noise(click, rng, 0.5), [0.51]) == []
    assert starts(in_noise(say("red"), rng, 0.5), [0.5]) == [pytest.approx(0.5, abs=0.002)]
