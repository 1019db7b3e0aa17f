"""Pass 1: the rules that judge a capitalised word by its context.

A pattern is a row of words, each given by flags (see `flags.py`): `a+b` needs both, `a|b` either, `!a` its
absence, and `{m,n}` repeats. The word in brackets is judged. A positive weight is a vote for a person.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    name: str
    weight: int
    pattern: str
    example: str
    """A text in which the rule judges the word in brackets."""
    counter_example: str
    """A like text in which it does not."""


RULES = (
    Rule("after a first name", 4, "first [candidate+!newline]", "Пришёл Олег [Брынза].", "Пришёл Олег, [Брынза] ждал."),
    Rule(
        "before a patronymic or surname",
        3,
        "[first+!geo] capital+!geo+!newline",
        "[Роман] Брынза ушёл.",
        "[Роман] вышел весной.",
    ),
    Rule("after a name", 2, "name [candidate+!geo+!common+!newline]", "Это Петров [Мукан].", "Это Петров из [Мукана]."),
    Rule(
        "before a name",
        2,
        "[candidate+!geo+!common+!brand] name+!first+!newline",
        "Пришёл [Мукан] Сидоров.",
        "Мэр [Тулы] Петров ушёл.",
    ),
    Rule("after initials", 3, "initial [candidate+!geo]", "Автор — Н. [Брынза].", "Автор — из [Брынзы]."),
    Rule(
        "before initials", 2, "[candidate+!geo+!common] initial", "Истец [Мукан] Н.П. ушёл.", "Истец из [Мукана] ушёл."
    ),
    Rule(
        "after an address", 3, "address [candidate+!geo+!brand+!common]", "Вошёл господин [Мукан].", "Вошёл в [Мукан]."
    ),
    Rule(
        "after an animate noun",
        1,
        "animate [candidate+unknown]",
        "Это сделал фотограф [Мукан].",
        "Это сделал завод [Мукан].",
    ),
    Rule(
        "after a job and its place",
        1,
        "animate genitive|proper|quote{0,4} [candidate+unknown+!genitive] verb|comma",
        "Фотограф агентства [Мукан] ушёл.",
        "Здание агентства [Мукан] рухнуло.",
    ),
    Rule(
        "two unknown words",
        2,
        "[candidate+!geo+!common+!brand] candidate+!geo+!common+!brand+!newline",
        "Нам помог [Джамбу] Хассеин.",
        "Нам помог [Джамбу] Иванович.",
    ),
    Rule(
        "second of two unknown words",
        2,
        "candidate+!geo+!common+!brand [candidate+!geo+!common+!brand+!newline]",
        "Нам помог Джамбу [Хассеин].",
        "Нам помог из Ирака [Хассеин].",
    ),
    Rule(
        "before an apposition",
        1,
        "[candidate+unknown] comma adjective{0,2} animate",
        "Приехал [Мукан], известный врач.",
        "Приехал в [Мукан], старый город.",
    ),
    Rule(
        "before a singular verb",
        1,
        "[candidate+!common+!geo+!brand] verb",
        "Затем [Мукан] уехал.",
        "Затем [Мукан] закрыли.",
    ),
    Rule(
        "after a verb of speech",
        2,
        "speech [candidate+!common+!geo+!brand]",
        "Нет, — сказал [Мукан].",
        "Он посетил [Мукан].",
    ),
    Rule(
        "coordinated with a name",
        1,
        "name and [candidate+!common+!geo+!brand]",
        "Ждём Петрова и [Мукана].",
        "Ждём весны и [Мукана].",
    ),
    Rule(
        "coordinated before a name",
        1,
        "[candidate+!common+!geo+!brand] and name",
        "Ждём [Мукана] и Петрова.",
        "Ждём [Мукана] и весны.",
    ),
    Rule("Georgian ending", 3, "[candidate+georgian]", "Ждём [Гацелицадзе].", "Ждём [Гацелицу]."),
    Rule("surname suffix", 1, "[candidate+suffixed]", "Ждём [Шкуродёрова].", "Ждём [Шкуродёрню]."),
    Rule("after a particle", 2, "particle hyphen{0,1} [candidate+!geo]", "Ждём аль-[Мукана].", "Ждём экс-[Мукана]."),
    Rule(
        "second half of a name",
        3,
        "name hyphen [candidate+!geo]",
        "Ждём Сидорова-[Мукана].",
        "Ждём рейса Тула-[Брынза].",
    ),
    Rule(
        "first half of a name",
        3,
        "[candidate+!geo+!common] hyphen name",
        "Ждём [Ливиу]-Дитера.",
        "Ждём [Ливиу] и Дитера.",
    ),
    Rule(
        "Latin spelling in brackets",
        3,
        "name bracket latin{0,2} [latin]",
        "Это Иван Петров (Ivan [Petrov]).",
        "Это наш завод (Big [Works]).",
    ),
    Rule("after a place word", -3, "place [capital+!first]", "Он увидел озеро [Мукан].", "Он увидел друга [Мукана]."),
    Rule("after an organisation word", -3, "org quote{0,1} [capital+!first]", "Это ООО [Мукан].", "Это наш [Мукан]."),
    Rule(
        "before a place word",
        -2,
        "[capital+!first+!unknown] place|org",
        "Вот и [Ленинский] проспект.",
        "Вот и [Ленинский] пришёл.",
    ),
    Rule("after «в»", -2, "in [capital]", "Он живёт в [Мукане].", "Он говорит о [Мукане]."),
    Rule("after a compass adjective", -3, "compass [capital]", "Это Южный [Мукан].", "Это старый [Мукан]."),
    Rule("in quotes", -3, "quote [capital] capital{0,2} quote", "Он купил «[Мукан]».", "Он сказал: «[Мукан] ушёл»."),
    Rule(
        "after an inanimate noun",
        -1,
        "inanimate [candidate+!suffixed+!homonym]",
        "Нам нужен препарат [Мукан].",
        "Нам нужен врач [Мукан].",
    ),
    Rule(
        "between a job and a full name",
        -4,
        "animate [candidate+!first] capital{0,2} first capital",
        "Наш фотограф [Ассошиэйтед] Медиа Олег Сидоров ушёл.",
        "Фотограф [Мукан] Петров ушёл.",
    ),
    Rule(
        "end of an employer before a full name",
        -4,
        "animate capital{1,2} [candidate+!first] first capital",
        "Наш фотограф Ассошиэйтед [Медиа] Олег Петров ушёл.",
        "Наш фотограф Олег [Мукан] ушёл.",
    ),
)
