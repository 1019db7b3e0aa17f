import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import COUPLE, COURT, NEWS, TALK, pipeline

from spacy_corefru import show

MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


def test_a_notebook_gives_each_person_a_colour(nlp):
    page = show(nlp(COUPLE), jupyter=False)
    colours = {piece[:7] for piece in page.split("background: ")[1:]}
    assert "Игорь Назаров" in page and len(colours) == 2


def test_text_stays_text_in_displacy():
    nlp = pipeline(person_mentions={"method": "ents"})
    doc = nlp.make_doc(f"Игрок под ником Ра&lt;b&gt;ма пишет {MARKUP}")
    doc.ents = [doc.char_span(16, 29, "PER", alignment_mode="expand")]
    doc = nlp(doc)
    doc.user_data["title"] = MARKUP
    assert "<" in doc._.persons[0].name
    assert not any(tag in show(doc, jupyter=False) for tag in ("<img", "<script", "<b>"))


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def open_report(browser, corefru, tmp_path):
    def open_page(*texts):
        for i, text in enumerate(texts):
            (tmp_path / f"{i} & co.txt").write_text(text, "utf-8")
        assert corefru("report", *sorted(tmp_path.glob("*.txt")), "-o", tmp_path / "report.html")[0] == 0
        page, events = browser.new_page(), []
        page.on("request", lambda request: events.append(request.url))
        page.on("pageerror", events.append)
        page.goto((tmp_path / "report.html").as_uri())
        assert events == [page.url]
        return page

    return open_page


def test_the_report_keeps_paragraphs_and_lists_the_cast(open_report):
    page = open_report(NEWS)
    assert page.locator(".text p").all_text_contents() == [line for line in NEWS.splitlines() if line]
    assert (
        "Анна Сергеевна Орловадиректор краеведческого музея3 names" in page.locator("aside button").first.text_content()
    )


def test_clicking_a_person_steps_through_the_mentions(open_report):
    page = open_report(COUPLE, COURT)
    seen = []
    for _ in range(4):
        page.get_by_role("button", name="Анна Орлова").click()
        seen.append(page.locator(".current").text_content())
    assert seen == ["Анну Орлову", "Она", "Орловой", "Анну Орлову"]
    assert page.locator(".lit").count() == 3
    page.keyboard.press("ArrowLeft")
    assert page.locator("#status").text_content() == "Анна Орлова: 3 of 3"
    page.keyboard.press("Escape")
    assert page.locator(".lit, .current").count() == 0


def test_a_pronoun_shows_its_antecedents_and_score(open_report):
    page = open_report(COUPLE)
    page.locator(".pronoun").click()
    assert page.locator(".antecedent").all_text_contents() == ["Игорь Назаров", "Елена Суркова"]
    assert "Они → Игорь Назаров + Елена Суркова, score " in page.locator("#status").text_content()


def test_text_stays_text_in_the_report(open_report):
    page = open_report(f"{COURT} {MARKUP}")
    assert page.locator(".text").text_content().strip() == f"{COURT} {MARKUP}"
    assert (page.title(), page.locator("img").count()) == ("Who is in the text", 0)


def test_the_report_names_each_speaker(open_report):
    page = open_report(TALK)
    tags = page.locator(".speaker")
    assert [tag.get_attribute("data-p") for tag in tags.all()] == ["1", "2", "1", "2"]
    assert page.locator(".text p").all_text_contents() == TALK.splitlines()
    assert "2 quotations" in page.get_by_role("button", name="Олег Рогов").text_content()
    tags.first.click()
    assert "Олег Рогов to Анна Котова, direct speech, score " in page.locator("#status").text_content()
