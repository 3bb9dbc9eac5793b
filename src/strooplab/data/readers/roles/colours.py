"""Colours as files spell them: a word in one of many languages, a hex code or RGB values."""

import colorsys
import re
from functools import lru_cache

from strooplab.data.readers.core.labels import CONGRUENT, INCONGRUENT, condition_in
from strooplab.data.readers.core.names import key

# Model-translated. English, German, French, Spanish, Dutch, Italian, Portuguese, the Nordic
# languages, Polish, Czech, Turkish, Russian, Chinese, Japanese and Korean.
_SPELLINGS = {
    "red": "rot rouge rojo rood rosso vermelho rød röd roed punainen czerwony červená kırmızı "
    "красный 红 红色 紅 紅色 赤 あか 빨강",
    "green": "grün gruen vert verde groen grøn grön grønn groen vihreä zielony zelená yeşil "
    "зелёный 绿 绿色 綠 綠色 緑 みどり 초록 lime",
    "blue": "blau bleu azul blauw blu blå blaa sininen niebieski modrá mavi синий 蓝 蓝色 藍 藍色 "
    "青 あお 파랑",
    "yellow": "gelb jaune amarillo geel giallo amarelo gul keltainen żółty žlutá sarı жёлтый 黄 "
    "黄色 黃 黃色 きいろ 노랑",
    "orange": "naranja oranje arancione laranja oransje pomarańczowy turuncu оранжевый 橙 橙色",
    "purple": "violet lila violett morado violeta paars viola roxo lilla fioletowy mor "
    "фиолетовый 紫 紫色",
    "pink": "rosa rose roze różowy pembe розовый",
    "brown": "braun marron brun bruin marrone marrom brązowy kahverengi коричневый",
    "black": "schwarz noir negro zwart nero preto sort svart czarny siyah чёрный 黑 黑色 黒",
    "white": "weiß blanc blanco wit bianco branco hvid vit hvit biały beyaz белый 白 白色",
    "grey": "gray grau gris grijs grigio cinza grå szary gri серый",
}
_NAMES = {key(word): name for name, rest in _SPELLINGS.items() for word in (name, *rest.split())}
_IN_CODES = re.compile("|".join(sorted((w for w in _NAMES if w[2:]), key=len, reverse=True)))
_HUES = ((15, "red"), (45, "orange"), (70, "yellow"), (170, "green"), (260, "blue"))
_NUMBER = r"-?\d*\.?\d+"


@lru_cache(maxsize=4096)
def colour_in(text: str) -> str:
    """The English name of the basic colour, or empty."""
    if len(text) > 60:
        return ""
    if name := _NAMES.get(key(text)):
        return name
    if found := re.fullmatch(r"#([0-9a-f]{3}|[0-9a-f]{6})", text, re.I):
        digits = found[1] if len(found[1]) == 6 else "".join(2 * digit for digit in found[1])
        return _basic([value / 255 for value in bytes.fromhex(digits)])
    if "," in text and len(numbers := re.findall(_NUMBER, text)) == 3:
        rgb = [float(number) for number in numbers]
        if min(rgb) < 0:  # PsychoPy's scale runs from -1 to 1
            return _basic([(value + 1) / 2 for value in rgb])
        return _basic([value / 255 for value in rgb] if max(rgb) > 1 else rgb)
    return ""


def _basic(rgb: list[float]) -> str:
    if not all(0 <= value <= 1 for value in rgb):
        return ""
    hue, saturation, value = colorsys.rgb_to_hsv(*rgb)
    if saturation < 0.2 or value < 0.15:
        return "black" if value < 0.15 else "white" if value > 0.85 else "grey"
    degrees = hue * 360
    return next(
        (name for end, name in _HUES if degrees < end), "purple" if degrees < 335 else "red"
    )


def condition_in_code(code: str) -> str:
    """The condition that a code such as `redwithgreen` seems to stand for. Only ever suggested."""
    text = key(code)
    found = [_NAMES[word] for word in _IN_CODES.findall(text.replace("with", " "))]  # not Dutch wit
    if len(found) == 2:
        return CONGRUENT if found[0] == found[1] else INCONGRUENT
    return condition_in(code) or condition_in(_IN_CODES.sub(" ", text).replace("same", "same "))
