"""The words around a noun that may say who speaks: where its phrase ends, and whether it can be a subject."""

from ..names.descriptors import compound_start
from ..russian.pronouns import PRONOUNS
from ..russian.word_lists import word_list
from ..text.text import Text

LONGEST_TITLE = 20


def stands_for_noun(text: Text, i: int) -> bool:
    """Whether an adjective has no noun after it: «сказал дежурный»."""
    is_apart = text.key(i - 1) == ","  # «Сказал, довольный, Олег».
    ends_clause = text.key(i + 1) == "," and (i + 2 >= len(text) or not text.words[i + 2].may_be("nomn"))
    return not is_apart and (text.key(i + 1) in ("", ".", "из") or ends_clause)


def is_governed(text: Text, i: int) -> bool:
    """Whether a preposition stands before the word and its adjectives."""
    while i > 1 and text.words[i - 1].chance("ADJF") > 0.5 and text.key(i - 1) not in PRONOUNS:
        i -= 1
    return i > 0 and text.words[i - 1].chance("PREP") > 0.5


def is_date(text: Text, i: int) -> bool:
    """Whether the word after «в» gives a time: «в среду» and «в мае» name no source."""
    word = text.words[i]
    is_accusative = word.chance("accs") > 0.5 and not word.may_be("loct") and text.key(i + 1) != "-"
    return is_accusative or word.may_be("digit") or word.lemma in word_list("nouns", "time")


def phrase_around(text: Text, head: int, limit: int) -> tuple[int, int]:
    """The range of a noun with its adjectives, its genitives and its name. It ends by `limit`."""
    start, end = compound_start(text, head), head + 1
    while start > 0 and not text.sentence_start[start] and text.words[start - 1].chance("ADJF") > 0.5:
        start -= 1
    limit = min(limit, head + LONGEST_TITLE)
    if text.key(start - 1) == '"' and text.glued[start] and (closed := _past_mark(text, end, limit)):
        return start - 1, closed
    while end < limit:
        word = text.words[end]
        is_joined = (text.glued[end] and "-" in (word.key, text.key(end - 1))) or (word.key == "из" and end == head + 1)
        if word.key == '"' and not text.glued[end] and (closed := _past_mark(text, end + 1, limit)):
            end = closed
        elif is_joined or word.chance("gent") > 0.3 or word.may_be("latin") or word.may_be("upper"):
            end += 1
        else:
            break
    return start, end


def _past_mark(text: Text, start: int, limit: int) -> int | None:
    return next((i + 1 for i in range(start, limit) if text.key(i) == '"'), None)
