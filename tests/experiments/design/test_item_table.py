import openpyxl
import pytest

from strooplab.errors import StrooplabError
from strooplab.experiments.design.item_table import ColourNames, read_items
from support.studies import ISPC, ITEM_PART, study_in


def rows(tmp_path, items, text=ITEM_PART):
    return study_in(tmp_path, text, items).tasks[0].rows


def test_the_condition_follows_from_text_and_ink_unless_it_is_given(tmp_path):
    table = """text,ink,condition
RED,red,
red,Blue,
PURPLE,red,
SKY,blue,
SKY,red,Semantic
ROT,rot,
BLAU,#f03434,
++++,blue,
"""
    assert [(r.word, r.ink, r.condition) for r in rows(tmp_path, table)] == [
        ("red", "red", "congruent"),
        ("red", "blue", "incongruent"),
        ("", "red", "incongruent"),
        ("", "blue", "neutral"),
        ("", "red", "semantic"),
        ("red", "red", "congruent"),
        ("blue", "red", "incongruent"),
        ("", "blue", "neutral"),
    ]


def test_one_foreign_colour_word_is_an_ordinary_word_unless_its_language_is_named(tmp_path):
    table = "text,ink\nROT,red\nDECAY,blue"
    study = study_in(tmp_path, items=table)
    assert study.tasks[0].rows[0].condition == "neutral"
    assert 'word_language = "de"' in str(study.warnings[0])
    assert rows(tmp_path, table, ITEM_PART + 'word_language = "de"')[0].condition == "congruent"


@pytest.mark.parametrize(
    "saved",
    [
        lambda t: t.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda t: t.replace(",", "\t").encode("utf-16"),
        lambda t: ("My items, version 2,,\n,,,\n" + t.replace("\n", ",,\n") + ",,,\n").encode(),
        lambda t: t.replace("text,ink,count,pc", "Word , Colour,COUNT,PC").encode(),
        lambda t: ("sep=;\n" + t.replace(",", ";").replace(";18;", ";18,0;")).encode(),
        lambda t: "".join(f"{n or ''},{line}\n" for n, line in enumerate(t.split())).encode(),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_items(tmp_path, saved):
    clean = rows(tmp_path, ISPC)
    (tmp_path / "saved.csv").write_bytes(saved(ISPC))
    assert rows(tmp_path, "", ITEM_PART.replace("items.csv", "saved.csv")) == clean


def test_a_workbook_gives_the_same_items(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes come first"])
    sheet = book.create_sheet("Items")
    for line in ISPC.split():
        sheet.append([int(cell) if cell.isdigit() else cell for cell in line.split(",")])
    book.save(tmp_path / "items.xlsx")
    assert rows(tmp_path, "", ITEM_PART.replace(".csv", ".xlsx")) == rows(tmp_path, ISPC)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("text,ink\nA,red\nB,bleu-vert\n", "row 3: the ink 'bleu-vert' is unknown"),
        ("text,ink\n,red\nB,\n", "row 2: it has no text.\n  row 3: it has no ink"),
        ("text,ink,count\nA,red,2.5\n", "row 2: 'count' is '2.5': it should be a whole number"),
        ('text,ink,soa_ms\nA,red,"1,000"\n', "row 2: 'soa_ms' is '1,000'"),
        ("text,ink,exposure_ms\nA,red,0.2\n", "milliseconds, not seconds"),
        ("text,ink,marker\nA,red,101\n", "the code of a response"),
        ("text,ink,condition\nRED,red,incongruent\n", "RED in red is congruent, but"),
        ("text,ink,condition\nA,red,nogo\n", "a condition of another game"),
        ("text,ink\n=HYPERLINK(1),red\n", "a spreadsheet would run it"),
        ("text,ink,kind of\nA,red,@SUM(1)\n", "a spreadsheet would run it"),
        ("text,ink,Block\nA,red,1\n", "the column 'Block' is the name of a column"),
        ("text,ink,SOA (ms)\nA,red,soon\n", "row 2: 'soa_ms' is 'soon'"),
        ("text,ink,SOA\nA,red,100\n", "call the column 'SOA' 'soa_ms'"),
        ("text,ink,pc,PC\nA,red,1,2\n", "two columns are called 'pc'"),
        ("text,ink,pc\nA,red,High\nB,blue,high\n", "2 spellings of one value"),
        ("text,ink\nA,red,note\n", "row 2 has 'note' in a column without a name"),
        ("parola,colore\nA,red\n", "no row names the columns 'text' and 'ink'"),
        ("text,ink\n", "has no items"),
        ("text,ink\nA,grey\nB,red\nC,blue\n", "A in grey has no right answer"),
        ("text,ink\n漢,red\nB,blue\n", "has no 漢"),
        ("text,ink,count\nA,red,6000\nB,blue,6000\n", "sum to 12,000; the limit is 10,000"),
        pytest.param("text,ink\n" + "A,red\n" * 10_001, "the limit is 10,000", id="too long"),
    ],
)
def test_a_bad_table_is_refused_with_its_row(tmp_path, table, message):
    with pytest.raises(StrooplabError) as refusal:
        rows(tmp_path, table)
    assert message in str(refusal.value)


def test_the_answers_are_the_tables_inks(tmp_path):
    design = study_in(tmp_path, items="text,ink\nA,green\nB,red").tasks[0].design
    assert (design.settings["colours"], design.keys) == (("red", "green"), ("f", "j"))


@pytest.mark.parametrize(
    "header",
    ["Wort;Farbe;Anzahl", "Mot;Couleur;Nombre", "Palabra;Color;Cantidad", "Woord;Kleur;Aantal"],
)
def test_headers_come_in_every_language(tmp_path, header):
    found = rows(tmp_path, f"{header}\nROTE\u00a0BETE;red;6\nSKY;blue;2\n")
    assert [(r.text, r.ink, r.count) for r in found] == [
        ("ROTE BETE", "red", 6),
        ("SKY", "blue", 2),
    ]


def test_a_column_has_one_decimal_mark(tmp_path):
    found = rows(tmp_path, "text;ink;exposure_ms\nSKY;red;1.500\nSKY;blue;83,0\n")
    assert [row.exposure_ms for row in found] == [1500, 83]
    found = rows(tmp_path, "text;ink;count\nSKY;red;2E+00\nSKY;blue;1,20E+01\n")
    assert [row.count for row in found] == [2, 12]


@pytest.mark.parametrize(
    ("encoding", "shown"), [("cp1251", "'ÍÅÁÎ'"), ("utf-16", ""), ("utf-8", "")]
)
def test_a_table_that_was_not_unicode_shows_its_words(tmp_path, encoding, shown):
    (path := tmp_path / "items.csv").write_bytes("text;ink\nНЕБО;red\nНЕБО;blue\n".encode(encoding))
    _, warnings = read_items(path, ColourNames({"red": "#f00", "blue": "#00f"}, {}, frozenset()))
    assert [shown in str(each) for each in warnings] == ([True] if shown else [])
