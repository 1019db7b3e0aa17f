"""What the words around a name say about its case and gender."""

import math
from collections.abc import Sequence

from ..russian.declension import FEM, GENDERS, MASC
from ..russian.government import PREPOSITIONS
from ..russian.lexicon import Lexicon
from ..russian.morphology import CASES, Word
from ..russian.word_lists import word_list
from ..text.text import Text
from .descriptors import Title, address_before, noun_gender, short_address

Evidence = dict[str, list[float]]
"""For each gender, a weight for each case."""

NOMINATIVE, GENITIVE = 0, 1
USUAL_CASES = (0.55, 0.2, 0.07, 0.09, 0.07, 0.02)
# «По» takes three cases, and so says too little.
_PREPOSITIONS = {word: cases for word, cases in PREPOSITIONS.items() if len(cases) < 3}
KINSHIP = word_list("kinship")
_FLOOR = 0.01
_DISAGREEMENT = math.exp(-4.5)


def weigh_context(text: Text, start: int, end: int, lexicon: Lexicon, predicted: Sequence[float] | None) -> Evidence:
    """`predicted` is a network's probability of each case; without it, rules guess from the neighbours."""
    cases = _guess_cases(text, start, end) if predicted is None else [chance + _FLOOR for chance in predicted]
    if governed := _PREPOSITIONS.get(text.key(start - 1)):
        cases = [weight if case in governed else weight * 0.05 for case, weight in zip(CASES, cases, strict=True)]
    if "_" in text.key(start - 1) + text.key(start - 2):
        cases[NOMINATIVE] += 10  # A signature: «Бухгалтер ____ Гусева Н.А.»
    if {text.key(start - 2), text.key(start - 1)} == {"меня", "зовут"}:
        cases[NOMINATIVE] += 100  # The verb has its object already: «Меня зовут Валентина».
    evidence = {MASC: cases, FEM: [weight * 0.7 for weight in cases]}
    title = _title_before(text, start, lexicon)
    if title:
        _weigh_title(text.words[title.head], title, lexicon, evidence)
    _weigh_verbs(text, start, end, title, evidence)
    return evidence


def _other(evidence: Evidence, gender: str) -> list[float]:
    return evidence[GENDERS[gender == MASC]]


def _title_before(text: Text, start: int, lexicon: Lexicon) -> Title | None:
    """An address, a noun for a person or an adjective right before a name, with the adjectives before that."""
    if text.sentence_start[start]:
        return None
    word = text.words[start - 1]
    proper = word.capitalised and (not text.sentence_start[start - 1] or word.may_be("Name") or word.may_be("Surn"))
    personal = word.chance("anim") > 0.5 and word.chance("NOUN") > 0.3 or _is_adjective(word)
    title = address_before(text, start, lexicon)
    if not title and personal and not proper and word.may_be("sing"):
        title = Title(start - 1, start - 1, word.lemma)
    while title and not text.sentence_start[title.start] and _is_adjective(text.words[title.start - 1]):
        title = title._replace(start=title.start - 1)
    return title


def _is_adjective(word: Word) -> bool:
    return word.chance("ADJF") + word.chance("PRTF") > 0.6 and not word.may_be("Apro") and word.may_be("known")


def _weigh_title(word: Word, title: Title, lexicon: Lexicon, evidence: Evidence) -> None:
    """«Госпожа» or «актриса» shows a woman, and «директору» a dative, unless a genitive names someone else."""
    is_address = lexicon.is_address(title.lemma)
    possessor_possible = title.lemma in KINSHIP or not (is_address or _is_adjective(word))
    gender = lexicon.address_gender(title.lemma) if is_address else noun_gender(word)
    inflects = word.may_be("known") and not short_address(title.lemma) and not word.may_be("Fixd")
    for own, weights in evidence.items():
        for i, case in enumerate(CASES):
            if i == GENITIVE and possessor_possible:
                weights[i] *= 1 if title.lemma in KINSHIP or word.may_be(case) else 0.3
            else:
                weights[i] *= (
                    _DISAGREEMENT ** (2 if is_address or _is_adjective(word) else 1) if gender and gender != own else 1
                )
                weights[i] *= 0.1 if inflects and not word.may_be(case) else 1


def _weigh_verbs(text: Text, start: int, end: int, title: Title | None, evidence: Evidence) -> None:
    """A past verb shows its subject's gender, and so which reading can be the subject."""
    first = title.start if title else start
    # An object may stand before the verb: «Дьякова решение не обжаловала».
    opens = text.sentence_start[first] or text.key(first - 1) in (",", "а")
    skip = opens and end < len(text) and text.words[end].chance("accs") > 0.2 and text.words[end].chance("inan") > 0.8
    after, before = _verb_gender(text, end + int(skip), 1), _verb_gender(text, first - 1, -1)
    after = None if skip and after == MASC and not title else after
    if verb := after or before:
        _other(evidence, verb)[NOMINATIVE] *= _DISAGREEMENT
        # «Директор Остапенко вызвала», «победу одержала Трофимова»: nothing else can be the subject.
        relative = title and title.lemma in KINSHIP and (noun_gender(text.words[title.head]) or MASC) == verb
        if not relative and not _subject_before(text, first - (not after), verb):
            evidence[verb][NOMINATIVE] *= 15
        elif not after and first > 1 and _is_subject(text.words[first - 2], verb):
            evidence[verb][NOMINATIVE] *= 0.05  # «Полиция задержала Воронина»
    elif text.sentence_start[first] and not title and _is_present_verb(text, end):
        for weights in evidence.values():
            weights[NOMINATIVE] *= 10  # «Лосева печёт хлеб»
    elif first and text.words[first - 1].chance("VERB") > 0.5 and text.words[first - 1].chance("plur") > 0.5:
        # «Капитаном выбрали Валентина»: one person is not a plural verb's subject.
        for weights in evidence.values() if text.key(end) not in ("и", ",", "с", "(") else ():
            weights[NOMINATIVE] *= 0.1


def _is_present_verb(text: Text, i: int) -> bool:
    return i < len(text) and all(text.words[i].chance(trait) > 0.5 for trait in ("VERB", "3per", "sing"))


def _is_subject(word: Word, gender: str) -> bool:
    return word.chance("nomn masc" if gender == MASC else "nomn femn") > 0.6 and not word.may_be("accs")


def _subject_before(text: Text, end: int, gender: str) -> bool:
    """Whether the clause before word `end` may have a subject of this gender, or share an earlier one's."""
    cell = "nomn masc" if gender == MASC else "nomn femn"
    for i in range(end - 1, max(end - 12, -1), -1):
        word = text.words[i]
        if text.sentence_start[i + 1] or word.key in ("-", ":", ";", "что", "а", "но", "как"):
            return False
        if (
            word.key == ","
            and i == end - 1
            and not any(own.may_be(cell) for own in text.words[max(i - 12, 0) : i] if own.may_be("lower"))
        ):
            return False
        # A name after a preposition is no subject: «письмо от Александра Шаповалова получила...»
        if word.capitalised and any(
            text.key(i - back) in _PREPOSITIONS for back in (1, 1 + text.words[i - 1].capitalised)
        ):
            continue
        foreign = word.capitalised and (not word.may_be("known") or word.may_be("Abbr"))
        nominal = word.may_be(cell) and (word.chance("NOUN") + word.chance("NPRO") > 0.3 or word.lemma == "который")
        if (
            nominal
            or foreign
            or word.key in ("я", "ты", "и")
            or word.chance("VERB") > 0.5
            or word.key in _PREPOSITIONS
            and i == end - 1
        ):
            return True
    return end >= 12


def _verb_gender(text: Text, i: int, step: int) -> str | None:
    """The gender of a past verb or short participle at word `i`, or just beyond adverbs in that direction."""
    for place in range(i, i + 3 * step, step):
        if not 0 <= place < len(text) or text.sentence_start[place + (step < 0)]:
            return None
        word = text.words[place]
        if word.chance("VERB") + word.chance("PRTS") + word.chance("ADJS") > 0.5:
            return MASC if word.chance("masc") > 0.5 else FEM if word.chance("femn") > 0.5 else None
        if word.key == "и" or word.chance("ADVB") + word.chance("PRCL") < 0.3:
            return None
    return None


def _guess_cases(text: Text, start: int, end: int) -> list[float]:
    cases = list(USUAL_CASES)
    before: Word | None = None if text.sentence_start[start] else text.words[start - 1]
    if before is not None and before.chance("NOUN") > 0.5:
        # After «директору» comes a dative in apposition, and after «решение» a genitive.
        cases[GENITIVE] *= 1 if before.chance("anim") > 0.5 else 8
        if before.chance("anim") > 0.5:
            cases = [weight * (1 + 6 * before.chance(case) ** 0.5) for case, weight in zip(CASES, cases, strict=True)]
    elif before is not None and before.chance("tran") > 0.5 and not _verb_gender(text, end, 1):
        cases[CASES.index("accs")] *= 5
    return cases
