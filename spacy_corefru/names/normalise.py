"""From weighed readings to mentions: each name's parts, then its titles."""

from collections.abc import Sequence
from dataclasses import replace

from ..russian.declension import FEM, family_members
from ..russian.lexicon import Lexicon
from ..russian.morphology import CASE_NAMES
from ..russian.spelling import fold
from ..russian.word_lists import word_list, word_table
from ..text.text import Text
from .descriptors import address_before, agrees, short_address
from .jobs import job_after, job_before
from .record import Mention, PersonName
from .roles import respell
from .weighing import Candidate

_LONGEST_ASIDE = 4


def normalise(text: Text, names: Sequence[Candidate], lexicon: Lexicon) -> list[Mention]:
    """The mentions of the names that were chosen in a text."""
    mentions: list[Mention] = []
    for i, own in enumerate(names):
        name, ceiling = own.name(), names[i + 1].start if i + 1 < len(names) else len(text)
        mention = Mention(own.start, own.end, name, quoted=bool(text.quotation[own.start]))
        if i and _is_former_surname(text, mentions[-1], mention):
            written = text.join(own.start, own.end) if mentions[-1].name.case == "nom" else name.normal
            mentions.append(replace(mention, name=PersonName(nickname=written, case=name.case, normal=written)))
            continue
        mentions.append(_with_titles(text, mention, mentions[-1].end if i else 0, ceiling, lexicon))
        are_kin = (
            i and names[i - 1].start and text.words[names[i - 1].start - 1].lemma in word_list("kinship", "one surname")
        )
        if name.first and name.last and (are_kin or own.best.plural):
            _share_surname(text, mentions)
    return mentions


def _is_former_surname(text: Text, before: Mention, mention: Mention) -> bool:
    """«Анна Котова (урождённая Рогова)», «Анна Рогова, по мужу Котова»."""
    if not 2 <= mention.start - before.end <= _LONGEST_ASIDE or text.key(before.end) not in ("(", ","):
        return False
    cues = word_table("introductions")["former"]
    is_cued = any(word.key.startswith(cues) for word in text.words[before.end : mention.start])
    return is_cued and not (mention.name.first and mention.name.last)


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
