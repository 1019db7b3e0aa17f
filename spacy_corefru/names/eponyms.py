"""Names that belong to things: streets, prizes, ships and firms called after a person."""

from ..russian.lexicon import Lexicon, listed
from ..russian.word_lists import word_list
from ..text.text import Text

IN_HONOUR = ("имени", "им.")
_EPITHETS, _QUOTED_THINGS = word_list("named_after", "epithet"), word_list("named_after", "quoted")


def names_a_thing(text: Text, start: int, end: int, lexicon: Lexicon) -> bool:
    """Whether the words before a name show that it is not used of a person."""
    if start == 0 or text.sentence_start[start] and text.key(start - 1) not in (".", *IN_HONOUR):
        return False
    if text.key(start - 1) == '"' and text.key(end) == '"':
        kind = text.words[max(start - 2, 0)]
        return listed(kind, _QUOTED_THINGS) or listed(kind, lexicon.organisations) or listed(kind, lexicon.places)
    before = start - 1
    # «на углу улиц Чехова и Маяковского»
    if (
        text.key(before) == "и"
        and before > 1
        and text.words[before - 1].capitalised
        and text.words[before - 2].may_be("plur")
    ):
        return listed(text.words[before - 2], lexicon.named_after) and _may_be_genitive(text, start, end)
    if text.key(before) == "." and text.key(before - 1) in ("им", "ул", "пр", "пл"):
        return _may_be_genitive(text, start, end)
    before -= before > 0 and listed(text.words[before], _EPITHETS)
    if text.key(before) in IN_HONOUR:
        # «от имени Петрова» and «по имени Пётр» speak of a person.
        return text.key(before - 1) not in ("от", "по", "об", "его", "ее") and _may_be_genitive(text, start, end)
    if not listed(text.words[before], lexicon.named_after) or not _may_be_genitive(text, start, end):
        return False
    # «На улице Иванова встретила мужа», «лауреат премии Меркель заявила»: the name is a subject.
    subject = all(word.may_be("nomn") or not word.may_be("known") for word in text.words[start:end])
    verb = text.words[end] if end < len(text) else None
    feminine = verb is not None and verb.mostly("VERB") and verb.may_be("femn")
    return not (subject and feminine and not text.words[before].may_be("nomn"))


def _may_be_genitive(text: Text, start: int, end: int) -> bool:
    words = [word for word in text.words[start:end] if word.key.isalpha() and len(word.key) > 2]
    return all(word.may_be("gent") or (not word.may_be("known") and word.key[-1] in "аяыиой") for word in words)
