"""What the words around a name say about its case and gender."""

import math
from collections.abc import Sequence

from ..russian.declension import FEM, GENDERS, MASC
from ..russian.lexicon import Lexicon
from ..russian.morphology import CASES, Word
from ..russian.text import Text
from .descriptors import address_before, noun_gender

Evidence = dict[str, list[float]]
"""For each gender, a weight for each case."""

NOMINATIVE, GENITIVE = 0, 1
USUAL_CASES = (0.55, 0.2, 0.07, 0.09, 0.07, 0.02)
_GOVERNMENT = {
    "gent": "у от из для без до около возле против после кроме вместо ради из-за вокруг мимо среди насчет",
    "datv": "к ко благодаря вопреки согласно навстречу",
    "accs": "про через",
    "ablt": "перед над между",
    "loct": "при",
    "gent ablt": "с со",
    "accs loct": "о об в во на",
    "accs ablt": "за под",
}
_PREPOSITIONS = {word: cases.split() for cases, words in _GOVERNMENT.items() for word in words.split()}
# After these a genitive names someone else: «сестра Иванова» may be Ivanov's sister.
_RELATIVES = frozenset(
    "отец батюшка матушка папа брат сестра дядя дядюшка тетя тетушка тетка дед дедушка бабушка баба".split()
)
_FLOOR = 0.004
_DISAGREEMENT = math.exp(-4.5)


def weigh_context(
    text: Text, start: int, end: int, lexicon: Lexicon, predicted: Sequence[float] | None
) -> Evidence:
    """`predicted` is a network's probability of each case; without it, rules guess from the neighbours."""
    cases = _guess_cases(text, start, end) if predicted is None else [chance + _FLOOR for chance in predicted]
    if governed := _PREPOSITIONS.get(text.key(start - 1)):
        cases = [weight if case in governed else weight * 0.05 for case, weight in zip(CASES, cases, strict=True)]
    evidence = {MASC: cases, FEM: [weight * 0.7 for weight in cases]}
    title_start = _weigh_title(text, start, lexicon, evidence)
    after, before = _verb_gender(text, end, 1), _verb_gender(text, title_start - 1, -1)
    if verb := after or before:
        _other(evidence, verb)[NOMINATIVE] *= _DISAGREEMENT
        # «Воронина приехала»: with nothing before it, the name is the verb's subject.
        if after and text.sentence_start[title_start] and title_start == start:
            evidence[verb][NOMINATIVE] *= 3
    return evidence


def _other(evidence: Evidence, gender: str) -> list[float]:
    return evidence[GENDERS[gender == MASC]]


def _weigh_title(text: Text, start: int, lexicon: Lexicon, evidence: Evidence) -> int:
    """«Госпожа» or «актриса» before a name shows a woman. Returns where the name starts with its title."""
    if address := address_before(text, start, lexicon):
        gender, possessor_possible, title_start = lexicon.address_gender(address.lemma), address.lemma in _RELATIVES, address.start
    elif start and text.words[start - 1].chance("anim") > 0.5 and text.words[start - 1].may_be("lower"):
        gender, possessor_possible, title_start = noun_gender(text.words[start - 1]), True, start - 1
    else:
        return start
    if gender:
        weights = _other(evidence, gender)
        for i in range(len(CASES)):
            weights[i] *= 1 if i == GENITIVE and possessor_possible else _DISAGREEMENT
    while title_start and text.words[title_start - 1].chance("ADJF") > 0.5:
        title_start -= 1
    return title_start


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
