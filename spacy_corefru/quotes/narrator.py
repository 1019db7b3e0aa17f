"""Who says «я» in narration."""

from collections import Counter
from collections.abc import Sequence

from ..anaphora.candidates import Named
from ..anaphora.sources import Source, SourceKind
from ..text.speech.record import NARRATION
from ..text.text import Text

FEWEST_CALLS = 3
"""A narrator who never introduces himself must be called by one name in this many answers to his own turns."""
MOST_TOLD = 0.15
"""The largest share of his names that his own narration may have."""
_INTRODUCTIONS = (
    ("меня", "зовут"),
    ("зовут", "меня"),
    ("меня", "звать"),
    ("мое", "имя"),
    ("имя", "мое"),
    ("моя", "фамилия"),
    ("фамилия", "моя"),
)
_LONGEST_TITLE = 8


def introduces_oneself(text: Text, name: Named) -> bool:
    """Whether the name is its speaker's own: «меня зовут Анна», «я — Анна», «я, судья Рогова, ...»."""
    i = name.start - (text.key(name.start - 1) in ("-", ":"))
    if (text.key(i - 2), text.key(i - 1)) in _INTRODUCTIONS:
        return True
    if name.case not in ("nom", None):
        return False
    first = name.start if name.descriptor is None else name.descriptor
    while first > max(name.start - _LONGEST_TITLE, 0) and text.words[first - 1].chance("ADJF") > 0.5:
        first -= 1
    if (
        text.key(name.start - 1) == "я"
        and text.key(name.start - 2) in ("", ",", ":", ".", "!")
        and text.key(name.end) in (".", ",", "!")
    ):
        return True  # «Здравствуйте, я Анна».
    if text.key(first - 2) != "я":
        return False
    # «Я, Олег и Анна пошли» is a list, and in speech «я, Анна, не знаю» calls her.
    is_list = text.key(name.end) == "и" or (name.end + 1 < len(text) and text.words[name.end + 1].may_be("Name"))
    is_apposition = text.key(first - 1) == "," and text.key(name.end) in (",", "(") and not is_list
    opens_clause = first == 2 or text.sentence_start[first - 2] or text.words[first - 3].may_be("mark")
    is_told = text.speech.direct[name.head] == NARRATION and not text.quotation[name.head]
    return bool(opens_clause and ((is_apposition and is_told) or (text.key(first - 1) == "-" and not is_list)))


def find_narrators(text: Text, names: Sequence[Named], sources: Sequence[Source | None]) -> list[tuple[int, Named]]:
    """Each named narrator in text order, with the word from which the narration is theirs."""
    told = [name for name in names if name.person is not None and not text.quotation[name.head]]
    counts, told_counts = Counter(name.person for name in names), Counter(name.person for name in told)
    # Someone whom the narration keeps naming is not its narrator, but has a name in common with him.
    others = {person for person, count in told_counts.items() if count > FEWEST_CALLS + MOST_TOLD * counts[person]}
    introduced = [name for name in told if name.person not in others and introduces_oneself(text, name)]
    if not introduced:
        called = _called_back(text, [name for name in names if name.person not in others], sources)
        return [(0, called)] if called else []
    narrators = []
    for name in introduced:
        start = name.start
        while start > max(name.start - 200, 0) and not text.new_line[start]:
            start -= 1
        narrators.append((start, name))
    return narrators


def _called_back(text: Text, names: Sequence[Named], sources: Sequence[Source | None]) -> Named | None:
    """The name by which the answers to the narrator's own turns call him."""
    speeches, direct = text.speech.speeches, text.speech.direct
    own = {
        i
        for i, source in enumerate(sources)
        if source and source.kind == SourceKind.TELLER and speeches[i].parent == NARRATION
    }
    calls: Counter[int | None] = Counter()
    for name in (name for name in names if own and name.person is not None and text.speech.vocative[name.head]):
        speech = int(direct[name.head])
        calls[name.person] += -1 if speech in own else speech - 1 in own or speech + 1 in own
    person, count = max(calls.items(), key=lambda own: own[1], default=(None, 0))
    return next(name for name in names if name.person == person) if count >= FEWEST_CALLS else None
