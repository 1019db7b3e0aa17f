"""Spaces that a text lacks or has too many of: «ТАСС.Громыхин», «А . С . Иванов», a word broken at a line's end."""

import re
from collections import Counter
from collections.abc import Iterator

from ..russian.dictionary import is_known
from ..russian.morphology import Word, analyse
from ..russian.pronouns import PRONOUNS
from ..russian.word_lists import word_list
from .changes import Change

LINE_BREAKS = "\n\r\x0b\x0c\x85\u2028\u2029"

_LONGEST_WORD = 40
_WORD_BEFORE = re.compile(r"[^\W\d_]+\Z")
_WORD = re.compile(r"[^\W\d_]+")
# Each pattern starts with what it looks for and only then looks behind, which makes the search quick.
_AFTER_MARK = re.compile(
    r"[.,;:!?…»)](?=[А-яЁё])(?:(?<=[,;:!?…])|(?<=[^.\s][»)])(?=[А-ЯЁ])|(?<=[а-яё\d»)\"]\.)(?=[А-ЯЁ])"
    r"|(?<=[А-ЯЁA-Z]{2}\.)(?=[А-ЯЁ][а-яё])|(?<=[а-яё]{5}\.)(?!р[фу]\b))"
)
_INNER_CAPITAL = re.compile(r"[А-ЯЁ](?<=[а-яё]{2}[А-ЯЁ])(?:(?P<initials>\.|[А-ЯЁ]\b)|[а-яё]+)")
_LINE_END_HYPHEN = re.compile(rf"[-\u00ad](?<=[^\W\d_].)[ \t]*[{LINE_BREAKS}]\s*(?=[^\W\d_])")
_SPACED_STOP, _TIGHT_STOP = re.compile(r" [,.](?<=\w..)(?!\S)"), re.compile(r"[,.](?<=[а-яё]{5}.)")
_SPACED_MARK = re.compile(r' (?=[,.;:!?…)\]»](?!\w))|(?<=[(\[«„]) | ?" ?|(?<=\w) - (?=\w)')
_PREFIXES = word_list("hyphenated", "prefix") | word_list("particles", "article")
_SUFFIXES = word_list("hyphenated", "suffix") | word_list("particles", "masc", "fem")


def _word_before(text: str, end: int) -> str:
    word = _WORD_BEFORE.search(text[max(end - _LONGEST_WORD, 0) : end])
    return word[0] if word else ""


def _word_after(text: str, start: int) -> str:
    word = _WORD.match(text, start, start + _LONGEST_WORD)
    return word[0] if word else ""


def _is_name(word: Word) -> bool:
    return word.may_be("known") and (word.may_be("Name") or word.may_be("Surn") or word.may_be("Patr"))


def mended_spaces(text: str) -> list[Change]:
    """The changes that put a space after a mark and between two words, and join the halves of a broken word."""
    gaps = [mark.end() for mark in _AFTER_MARK.finditer(text)]
    gaps += [capital.start() for capital in _INNER_CAPITAL.finditer(text) if _starts_a_word(capital)]
    return sorted([*(Change(gap, gap, " ") for gap in gaps), *map(_joined, _LINE_END_HYPHEN.finditer(text))])


def _starts_a_word(capital: re.Match[str]) -> bool:
    """It does in «ЧеботковГ.И.», «ОлегРогов» and «сказалОн», and not in «МакКейн», «ДиКаприо» or «РусГидро»."""
    before, word = analyse(_word_before(capital.string, capital.start())), analyse(capital[0])
    if capital["initials"]:
        return before.capitalised and len(before.key) > 3
    whole = before.may_be("known") and len(before.key) > 3
    return whole and (word.key in PRONOUNS or _is_name(word) or before.may_be("Name") or before.may_be("lower"))


def _joined(hyphen: re.Match[str]) -> Change:
    """«Кали-» and «нину» are one word. «Салтыков-Щедрин» and «Буш-младший» keep their hyphens."""
    head, tail = _word_before(hyphen.string, hyphen.start()), _word_after(hyphen.string, hyphen.end())
    compound = tail.istitle() or (len(tail) > 4 and is_known(tail) and not is_known(head.lower() + tail))
    return Change(*hyphen.span(), "-" if compound and hyphen[0][0] == "-" else "")


def is_tokenised(text: str) -> bool:
    """Whether the text is a tokenizer's output, with a space before most of its commas and full stops."""
    spaced = len(_SPACED_STOP.findall(text))
    return spaced > 0 and spaced > len(_TIGHT_STOP.findall(text))


def detokenised(text: str) -> Iterator[Change]:
    """The changes that take out the spaces which a tokenizer put around marks."""
    counts = Counter(analyse(word).stem for word in _WORD.findall(text) if word.istitle())
    marks = list(_SPACED_MARK.finditer(text))
    hyphens = {
        mark.start(): (analyse(_word_before(text, mark.start())), analyse(_word_after(text, mark.end())))
        for mark in marks
        if mark[0] == " - "
    }
    counts.subtract(word.stem for pair in hyphens.values() for word in pair if word.capitalised)
    quoting = False
    for mark in marks:
        start, end = mark.span()
        if '"' in mark[0]:
            quoting, at = not quoting, text.index('"', start)
            yield Change(at + 1, end) if quoting else Change(start, at)
        elif start not in hyphens:
            yield Change(start, end)
        elif _is_compound(*hyphens[start], counts):
            yield from (Change(start, start + 1), Change(end - 1, end))


def _is_compound(left: Word, right: Word, alone: Counter[str]) -> bool:
    """Whether a spaced hyphen is no dash. `alone` counts the capitalised stems that stand by no such hyphen."""
    if left.key in _PREFIXES or right.key in _SUFFIXES or is_known(f"{left.key}-{right.key}"):
        return True
    if not (left.capitalised and right.capitalised):
        return False
    # «матч Карпов - Каспаров» has two people who are also named apart, and «глава России - Владимир» a new name.
    rivals = alone[left.stem] > 0 and alone[right.stem] > 0
    return not rivals and (left.may_be("Name") or right.chance("Name") < 0.5)
