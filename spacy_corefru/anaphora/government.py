"""Where the word before a pronoun settles its case: «гордятся им» is an instrumental, and so a singular."""

from ..text.text import Text

_PREPOSITIONS = {"к": "dat", "по": "dat"} | dict.fromkeys("с за над под перед между".split(), "ins")
# These take an instrumental, and no dative of a person.
_WITH_INSTRUMENTAL = frozenset(
    """гордиться восхищаться восхититься восторгаться любоваться залюбоваться дорожить интересоваться
    заинтересоваться увлекаться увлечься заниматься заняться пользоваться воспользоваться владеть завладеть овладеть
    обладать управлять руководить командовать распоряжаться распорядиться пренебрегать пренебречь рисковать
    манипулировать злоупотреблять наслаждаться довольный недовольный""".split()
)


def governed_case(text: Text, i: int) -> str | None:
    """For the forms that are both a dative and an instrumental."""
    if text.key(i) not in ("им", "ним", "ей") or text.sentence_start[i]:
        return None
    if text.key(i) == "ним":
        return _PREPOSITIONS.get(text.key(i - 1))
    # Before an infinitive it may be the one who acts: «распорядился им уйти».
    acts = i + 1 < len(text) and text.words[i + 1].chance("INFN") > 0.5
    return "ins" if text.words[i - 1].lemma in _WITH_INSTRUMENTAL and not acts else None
