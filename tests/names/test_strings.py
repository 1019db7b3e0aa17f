import pytest

from spacy_corefru import inflect_name, parse_name, same_person

CASES = ("nom", "gen", "dat", "acc", "ins", "loc")


@pytest.mark.parametrize(
    ("text", "first", "patronymic", "last", "gender", "case"),
    [
        ("Ивановой Анне Петровне", "Анна", "Петровна", "Иванова", "fem", "dat"),
        ("Иванова", None, None, "Иванова", "fem", "nom"),
        ("Иванова Олега", "Олег", None, "Иванов", "masc", "gen"),
        ("Анне Петренко", "Анна", None, "Петренко", "fem", "dat"),
        ("Иванов, Пётр Ильич", "Пётр", "Ильич", "Иванов", "masc", "nom"),
        ("Ким Анна", "Анна", None, "Ким", "fem", "nom"),
        ("Ткаченко", None, None, "Ткаченко", None, "nom"),
        ("г-жа Ткаченко", None, None, "Ткаченко", "fem", "nom"),
        ("А.С.Пушкиным", "А.", "С.", "Пушкин", "masc", "ins"),
        ("Петров АВ", "А.", "В.", "Петров", "masc", "nom"),
        ("ПАВЛУ КРАВЦУ", "Павел", None, "Кравец", "masc", "dat"),
        ("людвигом ван бетховеном", "Людвиг", None, "ван Бетховен", "masc", "ins"),
        ("Алиевой Лейле Тофик кызы", "Лейла", "Тофик кызы", "Алиева", "fem", "dat"),
        ("Ким Чен Ыну", "Чен Ын", None, "Ким", "masc", "dat"),
        ("Иисусу Христу", "Иисус", None, "Христос", "masc", "dat"),
        ("Реджеп Тайип Эрдоган", "Реджеп Тайип", None, "Эрдоган", "masc", "nom"),
    ],
)
def test_parse_name(text, first, patronymic, last, gender, case):
    name = parse_name(text)
    assert (name.first, name.patronymic, name.last, name.gender, name.case) == (first, patronymic, last, gender, case)


def test_what_the_caller_knows_decides():
    assert parse_name("Иванова", case="gen").normal == parse_name("Иванова", gender="masc").normal == "Иванов"
    assert inflect_name("Шевчук", "dat", gender="fem") == "Шевчук"
    assert inflect_name(parse_name("Олегом Шевчуком"), "dative") == "Олегу Шевчуку"


@pytest.mark.parametrize(
    "forms",
    [
        "Пётр Ильич Чайковский/Петра Ильича Чайковского/Петру Ильичу Чайковскому/"
        "Петра Ильича Чайковского/Петром Ильичом Чайковским/Петре Ильиче Чайковском",
        "Любовь Толстая/Любови Толстой/Любови Толстой/Любовь Толстую/Любовью Толстой/Любови Толстой",
        "Илья Коломиец/Ильи Коломийца/Илье Коломийцу/Илью Коломийца/Ильёй Коломийцем/Илье Коломийце",
        "Мария Шевчук/Марии Шевчук/Марии Шевчук/Марию Шевчук/Марией Шевчук/Марии Шевчук",
        "Салтыков-Щедрин/Салтыкова-Щедрина/Салтыкову-Щедрину/Салтыкова-Щедрина/Салтыковым-Щедриным/Салтыкове-Щедрине",
        "Шарль де Голль/Шарля де Голля/Шарлю де Голлю/Шарля де Голля/Шарлем де Голлем/Шарле де Голле",
        "Чарльз Дарвин/Чарльза Дарвина/Чарльзу Дарвину/Чарльза Дарвина/Чарльзом Дарвином/Чарльзе Дарвине",
        "Пан Ги Мун/Пан Ги Муна/Пан Ги Муну/Пан Ги Муна/Пан Ги Муном/Пан Ги Муне",
        "Буш-младший/Буша-младшего/Бушу-младшему/Буша-младшего/Бушем-младшим/Буше-младшем",
        "Екатерина Вторая/Екатерины Второй/Екатерине Второй/Екатерину Вторую/Екатериной Второй/Екатерине Второй",
        "Котова А.В./Котовой А.В./Котовой А.В./Котову А.В./Котовой А.В./Котовой А.В.",
        "Лосевы/Лосевых/Лосевым/Лосевых/Лосевыми/Лосевых",
    ],
    ids=lambda forms: forms.split("/")[0],
)
def test_inflect_name(forms):
    assert "/".join(inflect_name(forms.split("/")[0], case) for case in CASES) == forms


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Анна Петровна Иванова", "Ивановой А.П.", True),
        ("Софья Рогова", "Сонечка", True),
        ("Лукерья Рогова", "Сонечка", False),
        ("Марьяна Рогова", "Марьянка", True),
        ("Иван Семёныч", "Ивана Семёновича", True),
        ("Артём Ковалёв", "АРТЕМУ КОВАЛЕВУ", True),
        ("Иванов", "Иванова", False),
        ("Петров", "Ветров", False),
        ("Иван Ильич Сомов", "Иван Петрович Сомов", False),
        ("Пётр I", "Пётр II", False),
        ("Олег", "Сомов", False),
        ("А. Сомов", "Борис Сомов", False),
    ],
)
def test_same_person(one, other, expected):
    assert same_person(one, other) == same_person(other, one) == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: parse_name(" 123 "), "no name"),
        (lambda: parse_name("Иванов и Петров"), "several names"),
        (lambda: parse_name("Иван Петров, Олег Ким"), "several names"),
        (lambda: parse_name("ООО Ромашка"), "an organisation"),
        (lambda: parse_name("Анна " * 100), "at most 200"),
        (lambda: parse_name("Анна", gender="f"), "not a gender"),
        (lambda: inflect_name("Анна", "vocative"), "not a case"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
