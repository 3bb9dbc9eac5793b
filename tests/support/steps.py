"""A small study with consent, a manipulation by group, a questionnaire and a debrief."""

from PIL import Image

QUESTIONS = """name,text,choices,scale,reverse,required,expected,type
calm,I feel calm.,not at all||||||very much,mood,,yes,,
tense,I feel tense.,not at all||||||very much,mood,yes,yes,,
check,Please choose often.,never|sometimes|often,,,,often,
sleep,How many hours did you sleep?,,,,yes,,number
remark,Anything else?,,,,,,
"""
PROTOCOL = """groups = ["sad", "glad"]
consent = "We store your answers."
gap_ms = 10
fixation_ms = 20
deadline_ms = 60000
{top}
[[part]]
group = "sad"
text = "Think of a sad day."
picture = "rain.png"
seconds = {seconds}

[[part]]
group = "glad"
text = "Think of a glad day."
picture = "rain.png"
seconds = {seconds}

[[part]]
variant = "stroop"
trials = 6
practice = 0

[[part]]
questionnaire = "mood.csv"

[[part]]
text = "Thank you. It was about mood."
"""
RAIN = (10, 120, 200)
ANSWERS = {
    "calm": "6",
    "tense": "not at all",
    "check": "often",
    "sleep": "7.5",
    "remark": "=1+1 Ok",
}


def study_file(folder, top="", seconds=1, questions=QUESTIONS):
    Image.new("RGB", (300, 200), RAIN).save(folder / "rain.png")
    (folder / "mood.csv").write_text(questions, "utf-8")
    (folder / "mood.toml").write_text(PROTOCOL.format(top=top, seconds=seconds))
    return folder / "mood.toml"
