import random
from itertools import combinations

import pytest
from support import cast, pipeline

from spacy_corefru import inflect_name, parse_name
from spacy_corefru.names.record import Form
from spacy_corefru.persons.comparison import contradicts
from spacy_corefru.persons.gathering import gather

FIRST = {
    "masc": "Игорь Павел Лев Пётр Илья Никита Сергей Василий Тимур Джон Глеб Юрий",
    "fem": "Анна Мария Любовь Ольга Наталья Зоя Алиса Ксения Вера",
}
PATRONYMIC = {"masc": "Ильич Олегович Сергеевич Львович", "fem": "Ильинична Олеговна Сергеевна Львовна"}
LAST = {
    "masc": "Котов Ветров Лапшин Заславский Кравец Шевчук Руденко Гринберг Черных Мамедов Коваль Римский-Корсаков",
    "fem": "Котова Ветрова Лапшина Заславская Кравец Шевчук Руденко Гринберг Черных Мамедова Коваль Бабаян",
}
SENTENCES = {
    "nom": "Сегодня в редакцию приедет {}.",
    "gen": "Мы получили письмо от {}.",
    "dat": "Редактор позвонил {}.",
    "acc": "В редакцию пригласили {}.",
    "ins": "Редактор беседует с {}.",
    "loc": "В статье говорится о {}.",
}


def draw(rng):
    gender = rng.choice(["masc", "fem"])
    return gender, *(rng.choice(pool[gender].split()) for pool in (FIRST, PATRONYMIC, LAST))


@pytest.mark.parametrize("case", SENTENCES)
def test_an_inflected_name_is_read_back(nlp, case):
    rng = random.Random(case)
    for _ in range(60):
        gender, first, patronymic, last = draw(rng)
        name = " ".join(rng.choice([(first, last), (first, patronymic, last), (last, first, patronymic)]))
        doc = nlp(SENTENCES[case].format(inflect_name(name, case, gender=gender)))
        found = [
            (own.normal, own.first, own.last, own.gender)
            for own in (span._.person_name for span in doc.spans["person_mentions"])
        ]
        assert found == [(name, first, last, gender)], doc.text


def test_no_person_holds_a_contradictory_pair(nlp):
    rng, joined = random.Random(0), 0
    for _ in range(60):
        surname = rng.randrange(4)
        people = [
            (*person[:3], LAST[person[0]].split()[surname + rng.randrange(3)])
            for person in (draw(rng) for _ in range(4))
        ]
        sentences = []
        for _ in range(12):
            (gender, first, patronymic, last), case = rng.choice(people), rng.choice(list(SENTENCES))
            shapes = [
                first,
                last,
                f"{first} {last}",
                f"{first} {patronymic}",
                f"{first[0]}. {last}",
                f"{last} {first} {patronymic}",
            ]
            sentences.append(SENTENCES[case].format(inflect_name(rng.choice(shapes), case, gender=gender)))
        doc = nlp(" ".join(sentences))
        for person in doc._.persons:
            names = [span._.person_name for span in person.mentions]
            joined += len(names) - 1
            assert not any(contradicts(Form.of(one), Form.of(other)) for one, other in combinations(names, 2))
            assert len({name.gender for name in names} - {None}) <= 1
            assert len({name.last for name in names} - {None}) <= 1
    assert joined > 200


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Пришёл Билл Смит. Пришёл Джон Смит. Смит сел.",
            {"Билл Смит": ["Билл Смит"], "Джон Смит": ["Джон Смит", "Смит"]},
        ),
        (
            "Смит уходит\nБилл Смит подал в отставку. Его заменит Джон Смит.",
            {"Билл Смит": ["Смит", "Билл Смит"], "Джон Смит": ["Джон Смит"]},
        ),
        ("Вошла Софья Рогова. Сонечка молчала.", {"Софья Рогова": ["Софья Рогова", "Сонечка"]}),
        ("Вошла Софья Рогова. Танечка молчала.", {"Софья Рогова": ["Софья Рогова"], "Танечка": ["Танечка"]}),
        (
            "Вошёл Иван Семёныч. Все знали Ивана Семёновича Рогова.",
            {"Иван Семёнович Рогов": ["Иван Семёныч", "Ивана Семёновича Рогова"]},
        ),
        ("Вошла Анна Петровна. Анна же Петровна молчала.", {"Анна Петровна": ["Анна Петровна", "Анна же Петровна"]}),
        ("Пётр I правил. Завод строил Пётр Демидов.", {"Пётр I": ["Пётр I"], "Пётр Демидов": ["Пётр Демидов"]}),
        ("Выступила Тереза Мэй. Затем Мей уехала.", {"Тереза Мэй": ["Тереза Мэй", "Мей"]}),
        (
            "Олег Рогов основал фирму. Теперь ею руководит Рогов-младший.",
            {"Олег Рогов": ["Олег Рогов"], "Рогов-младший": ["Рогов-младший"]},
        ),
        ("Супруги Роговы уехали.", {}),
        (
            "Уволен Виктор Рогов. «Виктор Павлович устал», — сказал мэр.",
            {"Виктор Павлович Рогов": ["Виктор Рогов", "Виктор Павлович"]},
        ),
        (
            "Выступил Анджело Роттоли. Анджело устал. Анджело ушёл.",
            {"Анджело Роттоли": ["Анджело Роттоли", "Анджело", "Анджело"]},
        ),
        (
            "Договор заключён с ИП Орловой Анной Сергеевной. ИП Орлова А.С. платит.",
            {"Анна Сергеевна Орлова": ["Орловой Анной Сергеевной", "Орлова А.С."]},
        ),
        (
            "Директор ____ /Гусев Е.А./\nБухгалтер ____ /Гусева Е.А./",
            {"Е. А. Гусев": ["/Гусев Е.А./"], "Е. А. Гусева": ["/Гусева Е.А./"]},
        ),
        (
            "Сергей Орлов приехал. Его отец, Сергей Петрович, болел.",
            {"Сергей Орлов": ["Сергей Орлов"], "Сергей Петрович": ["Сергей Петрович"]},
        ),
        ("Юлий Ким написал песню. Анна Ким спела.", {"Юлий Ким": ["Юлий Ким"], "Анна Ким": ["Анна Ким"]}),
        ("Свидетель Пак Ирина не явилась.", {"Ирина Пак": ["Пак Ирина"]}),
        ("Пришла Анна Смирнова (в девичестве Козлова).", {"Анна Смирнова": ["Анна Смирнова", "Козлова"]}),
        ("Алексей и Антон Миранчуки забили.", {"Алексей Миранчук": ["Алексей"], "Антон Миранчук": ["Антон Миранчуки"]}),
        (
            "Братья Виталий и Владимир Кличко победили.",
            {"Виталий Кличко": ["Виталий"], "Владимир Кличко": ["Владимир Кличко"]},
        ),
        ("Маша, привет! Маш, ты где?", {"Маша": ["Маша", "Маш"]}),
        (
            "Прибыл Абдель Фаттах ас-Сиси. Ас-Сиси выступил. Все слушали ас-Сиси.",
            {"Абдель Фаттах ас-Сиси": ["Абдель Фаттах ас-Сиси", "Ас-Сиси", "ас-Сиси"]},
        ),
        ("Толстой Л. Н. Письма. Ч. 2. М., 1955.", {"Л. Н. Толстой": ["Толстой Л. Н."]}),
        ("— Иди, — сказала Наташа шопотом.", {"Наташа": ["Наташа"]}),
        (
            "Макрон прибыл в Рим. Брижит Макрон осталась дома.",
            {"Макрон": ["Макрон"], "Брижит Макрон": ["Брижит Макрон"]},
        ),
        ("Трамп уехал. Иванка Трамп промолчала.", {"Трамп": ["Трамп"], "Иванка Трамп": ["Иванка Трамп"]}),
        pytest.param(
            "Дюпре прибыл в Рим. Анриетт Дюпре осталась.",
            {"Дюпре": ["Дюпре"], "Анриетт Дюпре": ["Анриетт Дюпре"]},
            marks=pytest.mark.xfail(strict=True, reason="a woman's rare first name is read with a declined surname"),
        ),
        (
            "Иванов И. И., Иванова И. И., Петров И. И. включены в список.",
            {"И. И. Иванов": ["Иванов И. И."], "И. И. Иванова": ["Иванова И. И."], "И. И. Петров": ["Петров И. И."]},
        ),
        (
            "Рогов ответил Рогову-младшему. Олег Рогов ушёл.",
            {"Олег Рогов": ["Рогов", "Олег Рогов"], "Рогов-младший": ["Рогову-младшему"]},
        ),
        pytest.param(
            "Дуэйн «Скала» Джонсон встретил Бориса Джонсона.",
            {"Дуэйн Джонсон": ["Дуэйн «Скала» Джонсон"], "Борис Джонсон": ["Бориса Джонсона"]},
            marks=pytest.mark.xfail(strict=True, reason="the tagger starts a new name after the nickname"),
        ),
        (
            "Судья Король О.В., при секретаре Царь Н.Н., рассмотрела дело.",
            {"О. В. Король": ["Король О.В."], "Н. Н. Царь": ["Царь Н.Н."]},
        ),
        ("Гражданин А.В. обратился в суд.", {"А. В.": ["А.В."]}),
        ("Слушали: Гражданин А.В. пояснил, что долг выплачен.", {"А. В.": ["А.В."]}),
        ("Суд выслушал Гражданина К. и отложил дело.", {"К.": ["К."]}),
        ("Павел Заяц забил. Тренер похвалил Павла Зайца.", {"Павел Заяц": ["Павел Заяц", "Павла Зайца"]}),
    ],
)
def test_who_is_joined(nlp, text, expected):
    assert cast(nlp(text)) == expected


@pytest.mark.parametrize(
    ("text", "address", "descriptor"),
    [
        ("Слово дали главному тренеру сборной России Олегу Рогову.", None, "главный тренер сборной России"),
        ("Олег Рогов, фотограф агентства, уехал.", None, "фотограф агентства"),
        ("Все обернулись к князю Рогову.", "князь", None),
        ("Письмо вручили г-же Роговой.", "г-жа", None),
        ("Премьер-министр Олег Рогов уехал.", None, "премьер-министр"),
        ("Об этом сообщил журналистам Олег Рогов.", None, None),
        ("Выступила жена Олега Рогова.", None, None),
    ],
)
def test_titles(nlp, text, address, descriptor):
    doc = nlp(text)
    (name,) = (span._.person_name for span in doc.spans["person_mentions"])
    assert (name.address, name.descriptor) == (address, descriptor)


@pytest.mark.parametrize(
    "text",
    [
        "Потерпевшего Коваля допросили. Потерпевшую Коваль допросили позже.",
        "Черных Олегу Ивановичу вручён иск Черных Ольги Ивановны. Суд установил: Черных О.И. обратилась в суд.",
    ],
)
def test_a_man_and_a_woman_of_one_name_stay_apart(nlp, text):
    doc = nlp(text)
    assert [person.gender for person in doc._.persons] == ["masc", "fem"]
    assert doc.spans["person_mentions"][-1]._.person.gender == "fem"


KNOWN = [
    {"id": "Q1", "name": "Сергей Иванов"},
    {"id": 7, "name": "Алексей Максимович Пешков", "aliases": ["Максим Горький", "Горький"]},
    {"id": "P1", "name": "Анна Рогова", "aliases": ["Рогова"]},
]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Мы позвонили Сергею Иванову. Иванов не ответил.", ["Q1"]),
        ("Подпись поставил С. Иванов.", ["Q1"]),
        ("Подпись поставил Иванов.", ["P2"]),
        ("Подпись поставил Пётр Иванов.", ["P2"]),
        ("Выступили Сергей Петрович Иванов и Сергей Олегович Иванов.", ["P2", "P3"]),
        ("Алексей Пешков родился на Волге. Позже Максим Горький жил в Италии.", [7]),
        ("Рогова уехала.", ["P1"]),
        ("Рогов уехал.", ["P2"]),
        ("Вошла Мария Рогова. Рогова села.", ["P2"]),
    ],
)
def test_known_people(text, ids):
    doc = pipeline(name_coref={"known_people": KNOWN})(text)
    assert [person.id for person in doc._.persons] == ids


@pytest.mark.parametrize(
    "entries",
    [[{"name": "Иванов"}], [{"id": 1, "name": "?"}], [{"id": 1, "name": "Иванов", "aliases": "Ваня"}], KNOWN[:1] * 2],
)
def test_a_bad_list_of_known_people_is_refused(entries):
    with pytest.raises(ValueError, match=r"Entry \d of known_people"):
        pipeline(name_coref={"known_people": entries})


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("— Лев Ильич, вас ждут.\n— Иду, — отозвался Гранин.\n— Спасибо, Лев Ильич.", ["Лев Ильич Гранин"]),
        ("— Лев Ильич, вас ждут, — сказал Гранин.", ["Лев Ильич", "Гранин"]),
        ("Фамилия: Гранина\nИмя: Ада\nФамилия: Лунина\nИмя: Зоя", ["Ада Гранина", "Зоя Лунина"]),
        ("Сыграл вратарь Олег Лунин. Его тёзка, актёр Олег Лунин, болел за него.", ["Олег Лунин", "Олег Лунин"]),
        ("Пётр Лунин привёл внука Петю. Петя устал.", ["Пётр Лунин", "Петя"]),
        ("Вошёл Иван Рощин-ский. Иван Рощинский сел.", ["Иван Рощинский"]),
        ("Илон Маск купил завод. Об этом стало известно от Илона Маска.", ["Илон Маск"]),
        ("ФИО1 продал дом ФИО2. Затем ФИО2 уехала, а ФИО1 остался.", ["ФИО1", "ФИО2"]),
        ("Ада Гранина, по мужу Лунина, живёт в Орле. Лунину там знают все.", ["Ада Гранина"]),
    ],
)
def test_how_names_meet_shows_who_is_who(nlp, text, names):
    assert [person.name for person in nlp(text)._.persons] == names


def test_the_headword_is_a_form_that_the_person_goes_by():
    def headword(*names):
        return gather([parse_name(name) for name in names]).name

    assert headword("Катя", "Катя", "Катерина Львовна") == "Катерина Львовна"
    assert headword("Катя Лунина", "Львовна") == "Катя Лунина"
    assert headword("Аркадий Ильич", "Аркадий Гранин") == "Аркадий Ильич Гранин"
    assert headword(*["Аркадий Ильич"] * 100, "Аркадий Гранин") == "Аркадий Ильич"
