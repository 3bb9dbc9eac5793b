import re

import pytest

from strooplab.experiments.design.display_contexts import base_context, task_context
from strooplab.experiments.design.instructions import instruction_pages
from strooplab.experiments.design.plan import Plan
from strooplab.experiments.design.study import load_study
from strooplab.stimuli.language import load_language, overlaid
from strooplab.stimuli.scene import Text
from support.sessions import begin, run

# The tables of the screens that `run` can show.
SESSION = (
    *("instructions", "special", "why", "mistakes", "session", "keys", "consent", "questions"),
    *("choices", "colour_check", "result", "voice"),
)
# Informal pronouns and verb forms, and the children's words for ink, trials and conflict.
CHILDISH = {
    "en": r"paint\w*|rounds?|trick\w*|trap|slip|clashed",
    "de": r"du|dich|dir|dein\w*|(?!ist|zuerst|rest|farbtest)\w+st|wähle|lies|schau|lass|nimm"
    r"|drück|spiel|ruf|sag|mach|geh|leg|probier|ruh|sei|merk|achte|antworte|klicke|tippe|sprich"
    r"|bleib|vertausche|erfinde|gemalte?|runden|hereinlegen|falle",
    "fr": r"tu|te|toi|ton|ta|tes|tiennes|choisis|lis|regarde|prends|appuie|attends|dis|fais|joue"
    r"|échange|annonce|va|repose|clique|pose|essaie|réponds|retiens|parle|inventes|peintes?|tours"
    r"|piég\w+|piège",
    "es": r"tú|tus?|te|ti|tuyas|has|verás|elige|mira|lee|leas|léela|usa|pulsa|pulses|espera|di"
    r"|dices|haz|haces|harás|(?<!la )juega|juegas|juegues|debes|ves|veas|pon|puedes"
    r"|prueba (las|ahora)"
    r"|puedas|tienes|escribes|responde|memoriza|descansa|avisa|habla|das|inventa|intercambia"
    r"|\w+(aste|iste|arte|ieras)|tómate|acércate|pintad\w+|rondas|trampa",
    "nl": r"je|jij|jou|jouw|alsjeblieft|verf|geverfde?|rondes|foppen|valstrik",
}


@pytest.mark.parametrize("code", CHILDISH)
@pytest.mark.parametrize("spoken", [False, True])
def test_adults_read_no_informal_or_childish_word(code, spoken):
    def childish(wording):
        study = load_study("stroop", {"language": code, "wording": wording})
        language = base_context(study.protocol).language
        texts = (overlaid(language, "spoken_") if spoken else language).texts
        pattern = re.compile(rf"\b({CHILDISH[code]})\b", re.IGNORECASE)
        own = {n: re.sub(r"{\w+}", "", t) for n, t in texts.items() if n.split(".")[0] in SESSION}
        return {name: found[0] for name, text in own.items() if (found := pattern.search(text))}

    assert childish("adults") == {}
    assert len(childish("children")) > 20


def words(scene):
    return " ".join(shape.text for shape in scene.shapes if isinstance(shape, Text))


@pytest.mark.parametrize(
    ("variant", "keys", "told"),
    [
        ("stroop", {}, []),
        ("stroop", {"legend": "practice"}, ["legend_practice"]),
        ("stroop", {"legend": "practice", "practice": 0}, ["legend_none"]),
        ("meschugge-2009", {"legend": "none"}, []),
        ("stroop", {"soa_ms": 200, "input": "pointer"}, ["word_first", "pointer"]),
        ("stroop", {"soa_ms": -200}, ["colour_first", "at_once"]),
        ("stroop-reverse", {"soa_ms": 200}, ["word_first", "at_once"]),
        ("confusion", {"exposure_ms": 150, "input": "keyboard"}, ["brief", "keyboard"]),
    ],
)
def test_the_last_instruction_says_what_is_special_and_nothing_else(variant, keys, told):
    study = load_study(variant, keys)
    task = study.tasks[0]
    page = instruction_pages(
        task, task_context(base_context(study.protocol), Plan(study, 0), task)
    )[-1]
    texts = load_language("en").texts
    found = [name for name in texts if name.startswith("special.") and texts[name] in words(page)]
    assert found == [f"special.{name}" for name in ["title"] * bool(told) + told]


def test_where_only_keys_answer_the_key_test_offers_no_click_and_counts_none(tmp_path):
    presses = iter(["", "f", "space"])

    def click_red_and_press_blue(stage, scene):
        stage.press(next(presses), at=(scene.targets[0].x, scene.targets[0].y))

    recording = begin(tmp_path, input="keyboard")
    stage, _ = run(recording, key_test=click_red_and_press_blue)
    assert recording.file.record.untried_keys == {"stroop": ["d", "j", "k"]}
    assert "click" not in words(next(s for _, s in stage.shown if s.name == "key-test"))
