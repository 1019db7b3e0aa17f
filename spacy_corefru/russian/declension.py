"""How first names, patronymics and surnames decline. Words are in lower case, with е for ё."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

from .dictionary import CACHE_SIZE, grammemes, is_known, listed_entry
from .word_lists import word_labels, word_table

FIRST, PATRONYMIC, LAST = "first", "patronymic", "last"
MASC, FEM = "masc", "fem"
GENDERS = (MASC, FEM)
VOWELS = "аеиоуыэюя"

Paradigm = tuple[str, ...]
"""The six forms, in the order of `CASES`."""

POSSESSIVE_SURNAME = {MASC: re.compile(r"..(?:ов|ев|ин|цын)$"), FEM: re.compile(r"..(?:ов|ев|ин|цын)а$")}
"""The suffix is spelt -ын only after ц: «Лисицын» is a possessive, and «Чупрына» a noun."""
ADJECTIVAL = {MASC: re.compile(r"..(?:[кгхжшщчн]ий|ый|ой)$"), FEM: re.compile(r"..(?:ая|няя)$")}
_UNSPELLABLE = re.compile(f"(?:[{VOWELS}гкхь]ь|[^{VOWELS}]й|[гкхжшщч]я)$")
_VOWEL = re.compile(f"[{VOWELS}]")
_IRREGULAR_STEMS = {name: word_table("name_stems")[name][0] for name in ("павел", "лев", "заяц", "христос")}
_STRESSED_ICH = ("ильич", "кузьмич", "лукич", "фомич")
# No Russian stem ends so before -ин: «Болдуин», «Гудвин», «Франклин», «Маклафлин».
_FOREIGN_IN = re.compile("(?:[уэю]|[длр]в|[кфп]л)ин$|^мак[^аеиоуыэюяс].*ин$")
_UNLISTED: Mapping[tuple[str, str], bool] = {}
_ROLE_TAGS = {"Name": FIRST, "Patr": PATRONYMIC, "Surn": LAST}


@lru_cache(maxsize=CACHE_SIZE)
def dictionary_entries(lemma: str) -> Mapping[tuple[str, str], bool]:
    """For each (role, gender) that the dictionary gives this nominative: whether it is indeclinable."""
    entries: dict[tuple[str, str], bool] = {}
    if entry := listed_entry(lemma):
        for _, tag in sorted(zip(entry.scores, entry.tags, strict=True), key=lambda reading: -reading[0]):
            for key in _roles_and_genders(tag):
                entries.setdefault(key, "Fixd" in tag)
    return entries or _UNLISTED


@cache
def _roles_and_genders(tag: str) -> list[tuple[str, str]]:
    own = grammemes(tag)
    genders = GENDERS if "ms-f" in own else (FEM,) if "femn" in own else (MASC,)
    roles = [role for grammeme, role in _ROLE_TAGS.items() if {grammeme, "nomn", "sing"} <= own]
    return [(role, gender) for role in roles for gender in genders]


def paradigms(lemma: str, role: str, gender: str) -> list[Paradigm]:
    """The ways in which this nominative can decline, the usual one first."""
    fixed = (lemma,) * 6
    if (role, gender) == (LAST, MASC) and lemma.endswith("енко"):
        # Old prose declines these, in either of two ways: «с Шевченком», «с Шевченкой».
        return [fixed, _forms(lemma, lemma[:-1], "а у а ом е"), _forms(lemma, lemma[:-1], "и е у ой е")]
    if len(lemma) < 2 or not "а" <= lemma[-1] <= "я" or lemma[-1] in "еиоуыэюъ":
        return [fixed]
    declined = _surname(lemma, gender) if role == LAST else _noun(lemma, role, gender)
    # Only a dictionary knows that «Дюма» and «Золя» are stressed on the last vowel, and so do not decline.
    if declined and lemma[-1] in "ая" and dictionary_entries(lemma).get((role, gender)):
        return [fixed, *declined]
    return declined or [fixed]


def _forms(lemma: str, stem: str, endings: str) -> Paradigm:
    genitive, dative, accusative, instrumental, locative = endings.split()
    return lemma, stem + genitive, stem + dative, stem + accusative, stem + instrumental, stem + locative


def _surname(lemma: str, gender: str) -> list[Paradigm]:
    as_noun = _noun(lemma, LAST, gender)
    if POSSESSIVE_SURNAME[gender].search(lemma):
        if gender == FEM:
            return [_forms(lemma, lemma[:-1], "ой ой у ой ой"), *as_noun]
        russian = _forms(lemma, lemma, "а у а ым е")
        # «Пушкиным», but «Дарвином» and «Грином».
        is_noun = is_known(lemma + "ом") or _syllables(lemma) == 1 or _FOREIGN_IN.search(lemma)
        foreign = lemma.endswith("ин") and is_noun and not is_known(lemma + "ым")
        return [*as_noun, russian] if foreign else [russian, *as_noun]
    if ADJECTIVAL[gender].search(lemma):
        stem = lemma[:-2]
        if gender == FEM:
            soft = lemma.endswith("яя") or stem[-1] in "жшщч"
            accusative = "юю" if lemma.endswith("яя") else "ую"
            hard_forms = _forms(lemma, stem, f"ой ой {accusative} ой ой")
            return [_forms(lemma, stem, f"ей ей {accusative} ей ей"), hard_forms] if soft else [hard_forms]
        if lemma.endswith("ий") and stem[-1] not in "кгх":
            return [_forms(lemma, stem, "его ему его им ем"), *as_noun]
        adjective = _forms(lemma, stem, f"ого ому ого {'им' if stem[-1] in 'кгхжшщч' else 'ым'} ом")
        # «Прибой» and «Козодой» are nouns that only look like «Толстой».
        only_looks = lemma.endswith("ой") and _is_common_noun(stem + "оем") and not is_known(stem + "ого")
        return [*as_noun, adjective] if only_looks else [adjective, *as_noun]
    if gender == MASC and re.search("...(?:ых|[кгжшщчн]их)$", lemma):
        return [(lemma,) * 6, *as_noun]  # «Черных», «Долгих»
    return as_noun


def _noun(lemma: str, role: str, gender: str) -> list[Paradigm]:
    stem, ending = lemma[:-1], lemma[-1]
    if ending == "а":
        if stem[-1] in VOWELS:
            return []  # «Гарсиа», «Франсуа»
        genitive = "и" if stem[-1] in "кгхжшщч" else "ы"
        instrumentals = ("ей", "ой") if stem[-1] in "жшщчц" else ("ой", "ою")
        return [_forms(lemma, stem, f"{genitive} е у {instrumental} е") for instrumental in instrumentals]
    if ending == "я":
        return [_forms(lemma, stem, "и и ю ей и" if stem[-1] == "и" else "и е ю ей е")]
    if gender == FEM:
        if role != FIRST or ending != "ь":
            return []
        own = (lemma, stem + "и", stem + "и", lemma, lemma + "ю", stem + "и")
        # «Любови», but «Николь» stays as it is.
        declines = is_known(lemma + "ю")
        return [own, (lemma,) * 6] if declines else [(lemma,) * 6, own]
    if lemma.endswith("ий") and role == FIRST:
        # In speech «Олсуфия» is «Олсуфья».
        return [_forms(lemma, stem, "я ю я ем и"), _forms(lemma, lemma[:-2] + "ь", "я ю я ем е")]
    if ending in "ьй":
        return [_forms(lemma, stem, "я ю я ем и" if lemma.endswith("ий") else "я ю я ем е")]
    return [
        _forms(lemma, stem, f"а у а {instrumental} е")
        for stem in _consonant_stems(lemma, role)
        for instrumental in _instrumentals(lemma, stem)
    ]


def _consonant_stems(lemma: str, role: str) -> list[str]:
    """With a fleeting vowel the stem is shorter: «Кравец, Кравца», «Коломиец, Коломийца»."""
    if lemma in _IRREGULAR_STEMS and (role == FIRST or lemma in ("заяц", "христос")):
        return [_IRREGULAR_STEMS[lemma]]
    if role == FIRST and (stem := _pet_stem(lemma)):
        return [stem, lemma]
    if role != LAST or _syllables(lemma) < 2:
        return [lemma]
    if lemma.endswith("ец"):
        before = lemma[-3]
        short = lemma[:-2] + ("й" if before in VOWELS else "ь" if before == "л" else "") + "ц"
        # «Кузнец» keeps the vowel, or three consonants would meet.
        pronounceable = before in VOWELS or lemma[-4:-3] in f"{VOWELS}йрл"
        return [short, lemma] if pronounceable else [lemma]
    if re.search("(?:[ео]нок|[чш][ое]к)$", lemma):
        return [lemma, lemma[:-2] + "к"]
    return [lemma]


def _pet_stem(lemma: str) -> str | None:
    """«Игорёк, Игорька» and «Сашок, Сашка» are made from Russian names. «Марек, Марека» is not."""
    base, suffix = lemma[:-2], lemma[-2:]
    endings = {"ек": "яь", "ок": "а", "ец": "а"}.get(suffix, "")
    names = (word_labels("diminutives"), word_table("diminutives"))
    if not any(base + ending in own for ending in endings for own in names) or is_known(lemma + "ом"):
        return None
    return base + ("ьк" if suffix == "ек" else suffix[1])


def _is_common_noun(form: str) -> bool:
    entry = listed_entry(form)
    return any("NOUN" in own and own.isdisjoint(_ROLE_TAGS) for own in map(grammemes, entry.tags if entry else ()))


def _instrumentals(lemma: str, stem: str) -> tuple[str, ...]:
    """After a sibilant the ending is -ом under stress and -ем without it."""
    if stem[-1] not in "жшщчц":
        return ("ом",)
    stressed = lemma in _STRESSED_ICH or (lemma.endswith("ец") and _syllables(lemma) == 2 and lemma[-3] not in VOWELS)
    # A surname that is a common noun has that noun's stress: «Грачом», «Чижом».
    stressed |= _is_common_noun(stem + "ом") and not _is_common_noun(stem + "ем")
    return ("ом", "ем") if stressed else ("ем", "ом")


def _syllables(word: str) -> int:
    return len(_VOWEL.findall(word))


def possible_lemmas(form: str) -> list[str]:
    """Every nominative that this form might come from, and some that `paradigms` will rule out."""
    lemmas = [form]
    for length in (1, 2, 3):
        stem = form[:-length]
        for ending in word_table("name_endings").get(form[-length:], ()) if stem else ():
            ending = ending.strip("-")
            lemmas.append(stem[:-1] + "ий" if stem[-1] + ending == "ьй" else stem + ending)
            if not ending:
                lemmas += [stem + "о"] * stem.endswith("енк")
                lemmas += [lemma for lemma, short in _IRREGULAR_STEMS.items() if short == stem]
                if stem[-1] == "ц" and not stem.endswith("ец"):
                    lemmas.append(re.sub("[йь]?ц$", "ец", stem))
                elif stem.endswith(("нк", "чк", "шк")):
                    lemmas += [stem[:-1] + "ок", stem[:-1] + "ек"]
                elif stem.endswith("к"):
                    lemmas += filter(_pet_stem, [re.sub("ьк$", "ек", stem), stem[:-1] + "ок"])
    spellable = (lemma for lemma in dict.fromkeys(lemmas) if len(lemma) > 1 and not _UNSPELLABLE.search(lemma))
    return [form, *(lemma for lemma in spellable if lemma != form)]


def family_members(form: str) -> tuple[str, str, str] | None:
    """For a surname in the plural («Лосевых»): its masculine, feminine and plural nominatives."""
    if match := re.fullmatch("(.{2,}(?:ов|ев|ин|ын))(?:ы|ых|ым|ыми)", form):
        return match[1], match[1] + "а", match[1] + "ы"
    if match := re.fullmatch("(.{2,}[сц]к)(?:ие|их|им|ими)", form):
        return match[1] + "ий", match[1] + "ая", match[1] + "ие"
    if match := re.fullmatch("(.{2,}[^аеиоуыэюяй])(?:ы|и|ов|ам|ами|ах|ей)", form):
        return match[1], match[1], match[1] + ("и" if match[1][-1] in "кгхжшщч" else "ы")
    return None
