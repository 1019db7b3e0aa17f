"""Which words are speech, whatever the way in which a text shows it."""

import random
import textwrap

import pytest


def spoken(doc):
    return [" | ".join(" ".join(span.text.split()) for span in quote.spans) for quote in doc._.quotes]


@pytest.mark.parametrize("marks", ["«»", '""', "„“", "“”", "„”", "‘’", "‚‘", "‹›", "»«", ("<<", ">>"), ("''", "''")])
def test_marks_of_every_style(whole, marks):
    doc = whole(f"Мост закрыт. {marks[0]}Мы откроем его в мае{marks[1]}, — сказал мэр Олег Рогов.")
    (quote,) = doc._.quotes
    assert "Мы откроем его в мае" in quote.spans[0].text and "сказал" not in quote.spans[0].text
    assert (quote.kind, quote.speaker.name, quote.source.text) == ("direct", "Олег Рогов", "Олег Рогов")


SPEECH = {
    "the author's words inside": ("— Иди, — сказал он, — а я останусь.", ["Иди, | а я останусь."]),
    "an action inside": ("— Да. — Он встал. — Пойдём.", ["Да. | Пойдём."]),
    "a verb that is mostly a noun": ("— Слушай, — начала она, — я устала.", ["Слушай, | я устала."]),
    "the speaker's own dashes": (
        "— Уйду, — а он останется. Сосна — мягкая.",
        ["Уйду, — а он останется. Сосна — мягкая."],
    ),
    "a turn inside a paragraph": ("Олег встал и сказал: — Пора идти.", ["Пора идти."]),
    "a break before the author's words": ("— Ты где?\n— спросил Олег.", ["Ты где?"]),
    "no dash before the author's words": ("«Мы успеем к сроку», сказал Рогов.", ["Мы успеем к сроку"]),
    "one mark that closes two": ("«Я работал в «Прибое», — сказал он. Завод закрыт.", ["Я работал в «Прибое"]),
    "a nested quotation": ("«Он крикнул: „Стой!“ Я встал», — сказал Рогов.", ["Он крикнул: „Стой!“ Я встал", "Стой!"]),
    "an exchange in one line": ("«Который час?» — «Поздно». — «Тогда идём».", ["Который час?", "Поздно", "Тогда идём"]),
    "two paragraphs in marks": ("Рогов написал: «Мы ждём.\nСрок вышел».\nОтвета нет.", ["Мы ждём. Срок вышел"]),
    "two paragraphs after a dash": (
        "— Почему вы ушли?\n— Устал.\nПотом я долго жалел.\n— А теперь?",
        ["Почему вы ушли?", "Устал. Потом я долго жалел.", "А теперь?"],
    ),
    "a narrator's paragraph": ("— Иди, — сказал я.\nПотом я долго жалел.", ["Иди"]),
    "an unclosed mark": ("Рогов сказал: «Мы ждём. Завод закрыли в мае.\nРабочие ушли.", ["Мы ждём."]),
    "an unclosed mark with its author's words": ("«Мы ждём, — сказал Рогов. Завод закрыли.", ["Мы ждём"]),
    "a headline": ("Лавров: переговоры продолжатся в мае", ["переговоры продолжатся в мае"]),
    "a paper that asks": ("РГ: Почему вы ушли?\nРогов: Я устал.", ["Почему вы ушли?", "Я устал."]),
    "marks after a label": ("Рогов: «Я устал».\nКотова: «И я тоже».", ["«Я устал».", "«И я тоже»."]),
    "a source in the middle": ("Мост, по словам Рогова, откроют в мае.", ["откроют в мае"]),
    "a source at the end": ("Мост откроют в мае, сообщил Рогов.", ["Мост откроют в мае"]),
    "a source in the next sentence": ("Мост откроют в мае. Об этом заявил Рогов.", ["Мост откроют в мае"]),
    "the author's next clause": ("Гости говорили, что пора ехать, а она молчала.", ["пора ехать"]),
    "an aside before a quoted clause": ("Однако, заметил Рогов, «сроки давно вышли».", ["сроки давно вышли"]),
    "an infinitive after a colon": ("Олег Рогов: «Надо строить мост»\n\nМост закрыт.", ["Надо строить мост"]),
    "a quoted clause": ("Рогов добавил, что «надо всё менять».", ["надо всё менять"]),
}
NO_SPEECH = {
    "a list": "Нужно купить:\n— хлеб;\n— молоко;\n— сыр.",
    "a list of sentences": "Условия акции:\n- Скидка действует в мае.\n- Товар не возвращается.",
    "a form": "Истец: Рогов Олег Ильич\nОтветчик: Котова Анна Петровна\nАдрес: Тула",
    "credits": "Автор: Анна Котова\nФото: Олег Рогов",
    "a list of staff": "Рогов О. И. — директор\nКотова А. П. — бухгалтер",
    "a title that opens a sentence": "«Тихий Дон» переиздали в мае.",
    "a denial": "Рогов не сказал, что мост откроют.",
    "verbs in a row": "Рогов, наш сосед, сказал Анне правду.",
    "apostrophes": "Д'Артаньян и О’Генри встретились в Кот-д'Ивуаре.",
}


@pytest.mark.parametrize("kind", SPEECH)
def test_speech(whole, kind):
    text, expected = SPEECH[kind]
    assert spoken(whole(text)) == expected


@pytest.mark.parametrize("kind", NO_SPEECH)
def test_no_speech(whole, kind):
    assert spoken(whole(NO_SPEECH[kind])) == []


DIALOGUE = [
    "Вечером Олег зашёл к Анне, чтобы забрать наконец свои книги и поговорить о поездке.",
    "— Я давно хотел спросить тебя, поедешь ли ты с нами на озеро, — сказал Олег, снимая мокрую куртку.",
    "— Я бы поехала, — ответила Анна, — но в субботу у меня дежурство, а заменить меня совсем некому.",
    "— Тогда мы перенесём поездку на воскресенье, и никаких отговорок я больше слушать не стану.",
]
TYPINGS = {
    "hyphens": lambda text: text.replace("—", "-"),
    "double hyphens": lambda text: text.replace("—", "--"),
    "en dashes and no-break spaces": lambda text: text.replace("— ", "–\u00a0"),
    "no space after a comma": lambda text: text.replace(", —", ",—"),
    "CRLF and blank lines": lambda text: text.replace("\n", "\r\n\r\n"),
    "wrapped and indented": lambda text: "\n".join(textwrap.fill("    " + line, 52) for line in text.split("\n")),
    "HTML": lambda text: "".join(f"<p>{line}</p>" for line in text.replace("—", "&mdash;").split("\n")),
}


@pytest.mark.parametrize("typing", TYPINGS)
def test_typing_changes_no_speaker(whole, typing):
    doc = whole(TYPINGS[typing]("\n".join(DIALOGUE)))
    assert [(len(quote.spans), quote.speaker.name) for quote in doc._.quotes] == [(1, "Олег"), (2, "Анна"), (1, "Олег")]


def test_shuffled_speech_gives_sound_quotations(whole):
    rng = random.Random(0)
    scraps = [
        *'« » " „ “ — — , . ! ? : ( )'.split(),
        *"сказал спросила заявил, что он она я ты мы князь мать Олег Анна Рогову иду".split(),
        *["\n", "\n— ", "\nОлег: ", "\nАнна. ", "\n[10:15] ", "по словам", ", — ", "меня зовут", "Об этом", "как"],
    ]
    total = 0
    for _ in range(400):
        doc = whole("".join(rng.choice(scraps) + rng.choice([" ", " ", ""]) for _ in range(rng.randint(1, 25))))
        starts = [quote.spans[0].start for quote in doc._.quotes]
        assert starts == sorted(starts)
        for quote in doc._.quotes:
            assert all(map(len, quote.spans)) and quote.speaker not in quote.addressees
            assert (quote.speaker is None) == (quote.score is None) and 0.5 < (quote.score or 1) <= 1
        total += len(starts)
    assert total > 100
