"""From ranges of words to parsed names: each mention's reading, then its titles."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..russian.declension import FEM, family_members
from ..russian.lexicon import Lexicon
from ..russian.morphology import CASE_NAMES
from ..russian.spelling import fold
from ..russian.word_lists import word_list
from ..text.text import Text
from .context import weigh_context
from .descriptors import address_before, agrees, short_address
from .jobs import job_after, job_before
from .joint import choose, options_of, share_case, weigh_together
from .record import Mention, PersonName
from .roles import respell


def normalise(
    text: Text, ranges: Sequence[tuple[int, int]], lexicon: Lexicon, cases: np.ndarray | None = None
) -> list[Mention]:
    """Parse the names at these ranges of words. `cases` has a network's probabilities for each word."""
    readable = {extent: own for extent in ranges if (own := options_of(text.join(*extent))).readings}
    ranges, options = list(readable), list(readable.values())
    evidence = [weigh_context(text, start, end, lexicon, _cases(text, start, end, cases)) for start, end in ranges]
    conjuncts = _conjuncts(text, ranges)
    for i in conjuncts:
        share_case(options[i - 1 : i + 1], evidence[i - 1 : i + 1])
    mentions: list[Mention] = []
    joined = set(conjuncts)
    for i, chances in enumerate(weigh_together(options, evidence, conjuncts)):
        name = choose(options[i], chances, evidence[i])
        ceiling = ranges[i + 1][0] if i + 1 < len(ranges) else len(text)
        mention = Mention(*ranges[i], name, quoted=bool(text.quotation[ranges[i][0]]))
        mentions.append(_with_titles(text, mention, mentions[-1].end if i else 0, ceiling, lexicon))
        plural = options[i].readings[chances.index(max(chances))].plural
        related = (
            i in joined
            and ranges[i - 1][0]
            and text.words[ranges[i - 1][0] - 1].lemma in word_list("kinship", "one surname")
        )
        if name.first and name.last and (plural or related):
            _share_surname(text, mentions)
    return mentions


def _conjuncts(text: Text, ranges: Sequence[tuple[int, int]]) -> list[int]:
    """The names that «и» joins to the one before, or a comma does in a list of three or more."""
    gaps = {i: text.key(end) for i, ((_, end), (start, _)) in enumerate(pairwise(ranges), 1) if start - end == 1}
    marks = {i: mark for i, mark in gaps.items() if mark in ("и", ",")}
    return [i for i, mark in marks.items() if mark == "и" or i + 1 in marks or marks.get(i - 1) == ","]


def _cases(text: Text, start: int, end: int, cases: np.ndarray | None) -> list[float] | None:
    if cases is None:
        return None
    rows = cases[start:end].tolist()
    rows = [row for row, word in zip(rows, text.words[start:end], strict=True) if len(word.key) > 1] or rows
    return [sum(column) / len(rows) for column in zip(*rows, strict=True)]


def _with_titles(text: Text, mention: Mention, floor: int, ceiling: int, lexicon: Lexicon) -> Mention:
    name, start = mention.name, mention.start
    before = start - 1 - (text.key(start - 1) == '"')
    cued = before >= 0 and text.words[before].lemma in word_list("nouns", "nickname")
    # «под ником Мата Хари» gives a nickname, and «псевдоним Елены» says whose it is.
    if cued and (before < start - 1 or text.key(before - 1) in ("по", "под", "в", "(") or name.case == "nom"):
        written = text.join(start, mention.end)
        return replace(mention, name=PersonName(nickname=written, case="nom", normal=written))
    case = CASE_NAMES.index(name.case or "nom")
    address = address_before(text, start, lexicon)
    if address:
        word = text.words[address.head]
        fits = lexicon.address_gender(address.lemma) in (None, name.gender) or name.gender is None
        fixed = short_address(address.lemma) or not word.may_be("known") or word.may_be("Fixd")
        address = address if fits and (fixed or agrees(word, case, None)) else None
    descriptor = job_before(text, floor, address.start if address else start, case, name.gender)
    job = descriptor.lemma if descriptor else job_after(text, mention.end, ceiling, case, name.gender)
    title = descriptor or address
    if not title and not job:
        return mention
    name = replace(name, address=address.lemma if address else None, descriptor=job)
    return Mention(start, mention.end, name, title.head if title else None, mention.quoted)


def _share_surname(text: Text, mentions: list[Mention]) -> None:
    """In «Олег и Марина Лосевы» the last mention's plural surname belongs to those before it too.

    So does one with no plural, after a word of kinship: «братья Виталий и Владимир Кличко».
    """
    written = text.words[mentions[-1].end - 1].text
    fixed = fold(written) == fold(mentions[-1].name.last or "") and fold(written).endswith(tuple("оеиух"))
    members = (fold(written),) * 3 if fixed else family_members(fold(written))
    for i in range(len(mentions) - 2, -1, -1):
        name, gap = mentions[i].name, mentions[i + 1].start - mentions[i].end
        if not members or gap != 1 or text.key(mentions[i].end) not in ("и", ",", "с") or name.last or not name.first:
            break
        mentions[i] = replace(mentions[i], name=replace(name, last=respell(written, members[name.gender == FEM])))
