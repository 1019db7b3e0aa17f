"""The words that replace a pronoun: a person's name, or a noun with its adjectives, in the pronoun's case."""

from ..document.index import Annotations
from ..names.record import PersonName
from ..names.strings import LONGEST_STRING, inflect_name
from ..russian.inflection import adjective_reading, inflect, noun_reading
from ..russian.morphology import CASE_NAMES, CASES, Word
from ..russian.pronouns import FEMININE, MASCULINE, PLURAL
from ..text.text import Extent, Text

MOST_ADJECTIVES = 3


def phrase(words: Text, stored: Annotations, head: Extent, case: str, agrees: int, locative: bool) -> str | None:
    """`agrees` has the classes that the pronoun allows. There is no phrase where it cannot be made right."""
    name, owner = stored.name_at(head[0]), stored.owner_of_head(head[0])
    if name or owner is not None:
        known = stored.names[name] if name else PersonName()
        identity = None if owner is None else stored.persons[owner].identity
        text = (identity and identity.name) or known.normal
        gender = identity.gender if identity else known.gender
        gender = gender or ("fem" if agrees == FEMININE else "masc" if agrees & MASCULINE else None)
        if (agrees == PLURAL and not known.family) or len(text) > LONGEST_STRING:
            return None
        return inflect_name(PersonName(normal=text, gender=gender), case)
    i = words.word_at(head[0])
    start, end = _compound(words, i)
    if quoted := _quoted(words, start, end):
        # A title of several words may decline in any of them: «„Новой газеты“», «„Роснефть Трейдинг“».
        inner = _noun_phrase(words, start, end, case, agrees, locative, quoted[0] + 1)
        whole = inner is not None and inner[0] == quoted[0] + 1 and end == quoted[1]
        return words.words[quoted[0]].text + inner[1] + words.words[end].text if inner and whole else None
    found = _noun_phrase(words, start, end, case, agrees, locative, 0)
    return found and found[1]


def _is_foreign(word: Word) -> bool:
    return word.may_be("latin") or word.may_be("upper")


def _compound(words: Text, i: int) -> tuple[int, int]:
    """The extent of «премьер-министр», «Нью-Йорк» or «Deutsche Bank», given any word of it."""

    def joined(left: int, right: int) -> int:
        if left < 0 or right >= len(words):
            return 0
        return int(
            words.words[left].may_be("latin") and words.words[right].may_be("latin") and not words.new_line[right]
        )

    def hyphen(at: int) -> int:
        return 2 * int(0 < at < len(words) - 1 and words.key(at) == "-" and words.glued[at] and words.glued[at + 1])

    start, end = i, i + 1
    while end - start < 8 and (step := hyphen(start - 1) or joined(start - 1, start)):
        start -= step
    while end - start < 8 and (step := hyphen(end) or joined(end - 1, end)):
        end += step
    return start, end


def _quoted(words: Text, start: int, end: int) -> tuple[int, int] | None:
    """The marks around a short title that holds these words."""
    opening = next((i for i in range(start - 1, start - 4, -1) if words.key(i) == '"' and words.glued[i + 1]), None)
    closing = next((i for i in range(end, end + 3) if words.key(i) == '"' and words.glued[i]), None)
    if opening is None or closing is None or not words.words[opening + 1].capitalised:
        return None
    return opening, closing


def _noun_phrase(
    words: Text, start: int, end: int, case: str, agrees: int, locative: bool, floor: int
) -> tuple[int, str] | None:
    """Where the phrase starts in the text, and its new form."""
    written, last = words.join(start, end), words.words[end - 1]
    if _is_foreign(last) or last.may_be("digit"):
        return start, written
    head = noun_reading(written, agrees)
    if head is None or not last.may_be("known") or ("Apro" in head[1] or "Anum" in head[1]):
        return None
    target, animate = CASES[CASE_NAMES.index(case)], "inan" not in head[1]
    pieces = [inflect(written, head, target, animate, locative)]
    for _ in range(MOST_ADJECTIVES):
        if start <= floor or words.sentence_start[start] or _compound(words, start - 1) != (start - 1, start):
            break
        adjective = adjective_reading(words.words[start - 1].text, written, head)
        if adjective is None:
            break
        start -= 1
        pieces.insert(0, inflect(words.words[start].text, adjective, target, animate))
    if None in pieces:
        return None
    text = " ".join(piece or "" for piece in pieces)
    opens = words.sentence_start[start] or (not floor and words.key(start - 1) in ('"', "-"))
    proper = floor or any(grammeme in head[1] for grammeme in ("Geox", "Orgn", "Trad", "Name", "Surn"))
    # «Старый дом» has its capital for opening a sentence; «Нижний Новгород» and «Верховный суд» keep theirs.
    if opens and not proper and words.words[start].lemma not in words.capitalised_lemmas:
        text = text[0].lower() + text[1:]
    return start, text
