import csv
import io
import json
import re
import shutil
from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright
from support import COUPLE, COURT, MARKUP, NEWS, TALK

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
ON_BOTH_SCREENS = pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
WEATHER = "Шёл дождь.\n" * 400
"""Short lines, so its sections are much higher than the browser estimates."""
LONG = f"{COURT}\n{WEATHER}Орлова вернулась домой.\n{WEATHER}{TALK}\n{WEATHER}Орлова уехала.\n{WEATHER}"
FEED = [
    "Директор музея Анна Орлова наняла адвоката Игоря Ветлугина.",
    "Тренер Пётр Сомов ушёл в отставку.",
    "Директор музея Анна Орлова заявила, что выставка откроется в мае.",
]
CROWD = [
    f"{first} {last} выступил на собрании."
    for first, last in zip(
        "Иван Пётр Олег Борис Денис Егор Антон Глеб Павел Роман Семён Фёдор Юрий Игорь".split(),
        "Котов Рогов Сомов Зотов Белов Лосев Носов Панов Титов Уваров Фомин Шилов Яшин Громов".split(),
        strict=True,
    )
]


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def open_page(browser):
    """Opens a file. The test fails if the page asks for anything else, or if the browser complains."""
    pages, faults = [], []

    def open_file(file, **screen):
        page = browser.new_page(**screen)
        pages.append(page)
        page.set_default_timeout(10_000)
        page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.goto(file.as_uri())
        return page

    yield open_file
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def open_report(open_page, corefru, tmp_path):
    def open_texts(*texts, **screen):
        for i, text in enumerate(texts):
            (tmp_path / f"{i} & co.txt").write_text(text, "utf-8")
        assert corefru("report", *sorted(tmp_path.glob("*.txt")), "-o", tmp_path / "report.html")[0] == 0
        return open_page(tmp_path / "report.html", **screen)

    return open_texts


def choose(page, name):
    open_tab(page, "Cast")
    page.locator(".person", has_text=name).click()


def open_tab(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def texts(page, selector):
    return page.locator(f"{selector} >> visible=true").all_text_contents()


def status(page):
    return page.locator("#status").text_content()


def settle(page):
    page.evaluate("async () => { for (let i = 0; i < 15; i++) await new Promise(requestAnimationFrame); }")


def is_in_sight(page, selector):
    """Whether it is on the screen with nothing over it, once the page has come to rest."""
    settle(page)
    return page.locator(selector).evaluate(
        """node => {
            const box = node.getClientRects()[0];
            return node.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
        }"""
    )


def colours(page, selector, property):
    """Red, green and blue from 0 to 255, for each element."""
    return page.locator(selector).evaluate_all(
        """(nodes, property) => nodes.map(node => {
            const canvas = new OffscreenCanvas(1, 1).getContext("2d");
            canvas.fillStyle = getComputedStyle(node)[property];
            canvas.fillRect(0, 0, 1, 1);
            return [...canvas.getImageData(0, 0, 1, 1).data.slice(0, 3)];
        })""",
        property,
    )


def luminance(colour):
    return sum(share * (part / 255) ** 2.2 for share, part in zip((0.2126, 0.7152, 0.0722), colour, strict=True))


def contrast(one, other):
    dark, light = sorted(map(luminance, (one, other)))
    return (light + 0.05) / (dark + 0.05)


def test_the_report_keeps_paragraphs_and_lists_the_cast(open_report):
    page = open_report(NEWS)
    assert page.locator(".text p").all_text_contents() == [line for line in NEWS.splitlines() if line]
    assert texts(page, ".person b") == ["1. Анна Сергеевна Орлова", "2. Игорь Ветлугин"]
    assert "директор краеведческого музея3 names" in texts(page, ".person")[0]


@pytest.mark.parametrize("text", ["", "Шёл дождь."])
def test_a_text_with_nobody_in_it_opens(open_report, text):
    page = open_report(text)
    assert texts(page, "#cast-size") == ["0 people"]
    open_tab(page, "Network")
    assert texts(page, "#picture p") == ["No two people appear together."]


def test_the_arrows_step_through_a_persons_mentions(open_report):
    page = open_report(COUPLE, COURT)
    choose(page, "Анна Орлова")
    seen = []
    for _ in range(4):
        seen += texts(page, ".current")
        page.keyboard.press("ArrowRight")
    assert seen == ["Анну Орлову", "Она", "Орловой", "Анну Орлову"]
    assert page.locator(".lit").count() == 3
    page.keyboard.press("ArrowLeft")
    page.get_by_role("button", name="Previous").click()
    assert status(page) == "Анна Орлова: 3 of 3"
    page.keyboard.press("Escape")
    assert page.locator(".lit, .current").count() == 0


def test_a_pronoun_shows_its_antecedents_and_score(open_report):
    page = open_report(COUPLE)
    page.locator(".pronoun").click()
    assert texts(page, ".antecedent") == ["Игорь Назаров", "Елена Суркова"]
    assert "Они → Игорь Назаров + Елена Суркова, score " in status(page)


def test_the_report_names_each_speaker(open_report):
    page = open_report(TALK)
    tags = page.locator(".speaker")
    shown = tags.evaluate_all("tags => tags.map(tag => getComputedStyle(tag, '::before').content)")
    assert ["Олег" in name for name in shown] == [True, False, True, False]
    assert page.locator(".text p").all_text_contents() == TALK.splitlines()
    assert "2 quotations" in page.locator(".person", has_text="Олег Рогов").text_content()
    tags.first.click()
    assert "Олег Рогов to Анна Котова, direct speech, score " in status(page)


@pytest.mark.parametrize("others", [[], [COURT]], ids=["one text", "feed"])
def test_other_chains_can_be_followed(open_report, others):
    page = open_report("Новый мост построили за год. Теперь мост закрыт, и его ремонтируют.", *others)
    page.get_by_text("Other chains").first.click()
    page.locator(".chains .row", has_text="Новый мост").click()
    assert (texts(page, ".lit"), status(page)) == (["мост", "мост", "его"], "Новый мост: 1 of 3")


def test_a_feed_has_one_cast_with_a_filter(open_report):
    page = open_report(*FEED)
    assert texts(page, ".person b")[0] == "Анна Орлова" and len(texts(page, ".person")) == 3
    assert "2 documents" in texts(page, ".person")[0]
    for words, names in [("петр", ["Пётр Сомов"]), ("ОРЛ директор", ["Анна Орлова"]), ("орлова тренер", [])]:
        page.get_by_role("searchbox").fill(words)
        assert texts(page, ".person b") == names


def test_the_filter_reaches_the_people_who_are_not_listed_yet(open_report):
    firsts, lasts = zip(*(line.split()[:2] for line in CROWD), strict=True)
    page = open_report("\n".join(f"{first} {last} выступил." for first in firsts[:6] for last in lasts))
    listed = texts(page, ".person b")
    page.locator("#people .more").click()
    last = texts(page, ".person b")[-1]
    page.get_by_role("searchbox").fill(last.partition(" ")[2])
    assert last not in listed and texts(page, ".person b") == [last]


def test_choosing_a_person_shows_the_documents_that_name_them(open_report):
    page = open_report(*FEED)
    choose(page, "Анна Орлова")
    assert texts(page, "h1") == ["0 & co.txt", "2 & co.txt"]
    assert texts(page, "#shown") == ["2 of 3 documents: Анна Орлова"]
    page.locator(".documents .row", has_text="2 & co.txt").click()
    assert page.locator("article:has(.current) h1").text_content() == "2 & co.txt"
    open_tab(page, "Clear")
    assert len(texts(page, "h1")) == 3
    page.locator(".key button", has_text="Пётр Сомов").click()
    assert texts(page, "h1") == ["1 & co.txt"]


def test_a_clicked_name_stays_in_place_while_documents_come_and_go(open_report):
    page = open_report(WEATHER, f"{WEATHER}{FEED[1]}\n{WEATHER}")
    name = page.locator(".name")
    for _ in range(2):
        name.evaluate("node => node.scrollIntoView({ block: 'center' })")
        settle(page)
    top = name.bounding_box()["y"]
    for act, documents in [(name.click, 1), (partial(page.keyboard.press, "Escape"), 2)]:
        act()
        settle(page)
        assert (name.bounding_box()["y"], len(texts(page, "h1"))) == (pytest.approx(top, abs=2), documents)


def test_a_card_shows_forms_titles_and_words(open_report):
    page = open_report(NEWS)
    choose(page, "Ветлугин")
    assert texts(page, ".spellings .word") == ["Игорь Ветлугин 1", "Ветлугин 1"]
    assert texts(page, ".titles .word") == ["адвокат"]
    page.locator(".quotations .row", has_text="эксперты не нашли в документах ни одной ошибки").click()
    assert page.locator(".current").evaluate("tag => tag.nextSibling.textContent").startswith("эксперты")


def test_a_card_shows_where_in_the_text_a_person_is(open_report):
    page = open_report(LONG)
    choose(page, "Орлова")
    is_bar = page.locator(".strip > *").evaluate_all("parts => parts.map(part => part.matches('button'))")
    assert [round(i / len(is_bar) * 4) for i, own in enumerate(is_bar) if own] == [0, 1, 3]
    page.locator(".strip button").last.click()
    assert texts(page, "p:has(.current)") == ["Орлова уехала."] and is_in_sight(page, ".current")


@ON_BOTH_SCREENS
def test_a_jump_lands_in_sight(open_report, screen):
    page = open_report(LONG, **screen)
    choose(page, "Орлова")
    for key in ["ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowRight"]:
        page.keyboard.press(key)
        assert is_in_sight(page, ".current") and is_in_sight(page, "#card h2")


def test_a_phone_shows_the_cast_with_the_text_or_the_text_alone(open_report):
    page = open_report(f"{LONG}{'Я' * 300}", **PHONE)
    assert is_in_sight(page, ".name >> nth=0") and is_in_sight(page, ".person >> nth=0")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    top = page.locator("#panel").bounding_box()["y"]
    page.get_by_role("button", name="Hide").tap()
    assert page.locator("#panel").bounding_box()["y"] > top + 200 and texts(page, ".person") == []
    open_tab(page, "Cast")
    assert is_in_sight(page, ".person >> nth=0")


@ON_BOTH_SCREENS
def test_a_click_on_a_line_of_the_picture_leads_into_the_text(open_report, screen):
    page = open_report(f"{WEATHER}\n{TALK}\n\n{WEATHER}", **screen)
    open_tab(page, "Network")
    x, y = page.locator(".edge.speaking").evaluate(
        """path => {
            const { x, y } = path.getPointAtLength(path.getTotalLength() / 2).matrixTransform(path.getScreenCTM());
            return [x, y];
        }"""
    )
    page.mouse.click(x, y + 5)
    assert texts(page, ".partner") + texts(page, ".current") == ["Олег Рогов", "Анну Котову"]
    assert is_in_sight(page, ".current") and is_in_sight(page, ".partner")
    page.keyboard.press("ArrowRight")
    assert "Олег Рогов to Анна Котова, direct speech" in status(page)


def test_a_person_in_the_picture_shows_their_own_ties(open_report):
    page = open_report(FEED[0], TALK)
    open_tab(page, "Network")
    assert page.locator(".node").count() == 4
    page.get_by_role("button", name="Олег Рогов", exact=True).press("Enter")
    assert (texts(page, "h1"), page.locator(".node").count()) == (["1 & co.txt"], 2)


def test_the_picture_has_the_edges_of_the_table(open_report, corefru, tmp_path):
    page = open_report(*FEED, TALK)
    output = corefru("annotate", *sorted(tmp_path.glob("*.txt")), "--format", "network-csv")[1]
    edges = [
        (row["Source name"], row["Target name"], row["Together"], row["Speaking"])
        for row in csv.DictReader(io.StringIO(output))
    ]
    titles = page.locator(".edge title").all_text_contents()
    drawn = [re.match(r"(.*) and (.*): together (\d+) times?(?:, speaking (\d+))?", own).groups("0") for own in titles]
    assert len(edges) == 2 and sorted(drawn) == sorted(edges)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_leading_people_have_distinct_and_readable_colours(open_report, scheme):
    page = open_report("\n".join(CROWD), color_scheme=scheme)
    (paper,), (ink,) = colours(page, "body", "backgroundColor"), colours(page, "body", "color")
    leading, minor = (colours(page, f".name.{kind}", "backgroundColor") for kind in ("leading", "minor"))
    assert (luminance(paper) < luminance(ink)) == (scheme == "dark")
    assert len(set(map(tuple, leading))) == len(leading) == 10 and minor and minor[0] not in leading
    assert min(contrast(ink, fill) for fill in [paper, *leading, *minor]) > 4.5


def test_print_is_light_and_has_the_picture_the_cast_and_all_the_text(open_report):
    page = open_report(LONG, color_scheme="dark")
    page.emulate_media(media="print")
    assert colours(page, "body", "backgroundColor") == [[255, 255, 255]]
    boxes = [page.locator(part).bounding_box() for part in ("svg", "#people", "main")]
    assert all(one["y"] + one["height"] <= other["y"] for one, other in zip(boxes, boxes[1:], strict=False))
    assert texts(page, "nav") + texts(page, "#bar") + texts(page, "#filter") == []
    assert page.locator(".text p").last.evaluate("node => node.checkVisibility({ contentVisibilityAuto: true })")


def test_print_gives_a_chosen_persons_card_and_documents_with_whole_keys(open_report):
    page = open_report(" ".join(CROWD), COURT)
    choose(page, "Иван Котов")
    open_tab(page, "Cast")
    assert len(texts(page, ".key .rows button")) < len(CROWD)
    page.emulate_media(media="print")
    page.pdf()
    assert (texts(page, "h2"), texts(page, "h1"), texts(page, ".person")) == (["Иван Котов"], ["0 & co.txt"], [])
    assert len(texts(page, ".key .rows button")) == len(CROWD)


def test_no_folder_is_in_the_page(open_page, corefru, tmp_path):
    folder = tmp_path / "private"
    folder.mkdir()
    (folder / "a.txt").write_text(COURT, "utf-8")
    (folder / "b.jsonl").write_text(json.dumps({"text": COUPLE}), "utf-8")
    assert corefru("report", folder, "--jobs", 2, "-o", tmp_path / "report.html")[0] == 0
    assert texts(open_page(tmp_path / "report.html"), "h1") == ["a.txt", "b.jsonl:1"]
    source = (tmp_path / "report.html").read_text("utf-8")
    assert "private" not in source and tmp_path.name not in source


def test_the_users_ids_and_text_stay_text(open_page, corefru, tmp_path):
    ids, text = ["https://example.org/news/1", MARKUP], f"Анна Орлова сказала: «Я пишу {MARKUP} каждый день»."
    (tmp_path / "feed.jsonl").write_text("\n".join(json.dumps({"url": id, "text": text}) for id in ids))
    assert corefru("report", tmp_path / "feed.jsonl", "--id-field", "url", "-o", tmp_path / "report.html")[0] == 0
    page = open_page(tmp_path / "report.html")
    assert (texts(page, "h1"), page.locator(".text p").all_text_contents()) == (ids, [text, text])
    choose(page, "Анна Орлова")
    assert MARKUP in page.locator(".documents").text_content()
    assert (page.title(), page.locator("img, a").count()) == ("Who is in the text", 0)


def test_the_page_runs_no_script_but_its_own(browser, corefru, tmp_path):
    source = corefru("report", "--example")[1].replace("<main>", "<main><script>window.hasRun = true</script>")
    (tmp_path / "report.html").write_text(source, "utf-8")
    with browser.new_page() as page:
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator(".person")).to_have_count(2)
        assert page.evaluate("window.hasRun") is None


@pytest.mark.parametrize("only_listed", [False, True])
def test_a_list_of_people_in_the_report(write_listed, open_page, tmp_path, only_listed):
    (tmp_path / "report.html").write_text(write_listed("report", "html", only_listed), "utf-8")
    page, others = open_page(tmp_path / "report.html"), 0 if only_listed else 1
    assert texts(page, ".person b") == ["1. Анна Орлова", "2. Игорь Ветлугин", *["3. Пётр Сомов"] * others]
    assert (page.locator(".name[data-number]").count(), page.locator(".speaker").count()) == (3 + others, others)
    page.locator(".name", has_text="Сомов").click()
    assert len(texts(page, "h2")) == others
    choose(page, "Анна Орлова")
    assert texts(page, ".lit") == ["Анна Орлова", "Мария Зотова"]
    assert (texts(page, "dt"), texts(page, "dd")) == (["id", "отдел"], [f"={MARKUP}", MARKUP])
