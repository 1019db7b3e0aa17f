"""The cases that prepositions and verbs call for. Words are folded."""

from .morphology import CASES, Word
from .word_lists import word_labels, word_list

PREPOSITIONS = {
    word: cases
    for word, labels in word_labels("prepositions").items()
    if (cases := [case for case in CASES if case in labels])
}
"""The cases that each takes, as in `CASES`."""


def dative_or_instrumental(pronoun: str, before: Word, after: Word | None) -> str | None:
    """The case of «им», «ним» or «ей» where the word before settles it: «гордятся им» is an instrumental."""
    if pronoun == "ним":
        cases = PREPOSITIONS.get(before.key, ())
        return "dat" if "datv" in cases else "ins" if "ablt" in cases else None
    # Before an infinitive it may be the one who acts: «распорядился им уйти».
    acts = after is not None and after.chance("INFN") > 0.5
    return (
        "ins" if pronoun in ("им", "ей") and before.lemma in word_list("verbs", "instrumental") and not acts else None
    )
