from strooplab.cli import main
from support.browser import chromium  # noqa: F401

# A4 is narrower than Letter. This is its width between margins of 15 mm, in CSS pixels.
PAGE_PX = round((210 - 2 * 15) / 25.4 * 96)
# Wider than any font that a system has by default.
FONTS = ("font-family: sans-serif", "font-family: monospace; letter-spacing: .06em")
OVERHANGING = """(page) => [...document.querySelectorAll("table, figure svg")]
  .filter((each) => each.getBoundingClientRect().right > page + 0.5)
  .map((each) => each.textContent.slice(0, 200))"""


def test_no_table_is_wider_than_the_paper(chromium, tmp_path):  # noqa: F811
    data, flags = str(tmp_path / "data"), ["--equivalence", "20", "--out", str(tmp_path / "out")]
    assert main(["simulate", "compare-games", "--participants", "4", "--out", data]) == 0
    assert main(["analyze", data, "--within", "condition,variant", *flags]) == 0
    page = chromium.new_page(viewport={"width": PAGE_PX, "height": 1000})
    page.goto((tmp_path / "out" / "report.html").as_uri())
    page.emulate_media(media="print")
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    assert page.locator("table").count() > 15
    for font in FONTS:
        page.evaluate("(font) => (document.body.style.cssText = font)", font)
        assert page.evaluate(OVERHANGING, PAGE_PX) == []
    page.close()
