"""A novel in which some characters go by a title, as the hero of many a novel does: «князь», «генерал», «доктор»."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
import spacy

from ..components.person_mentions import PersonMentions
from ..names.boundaries import Range
from ..names.bundled import LATTICE
from ..names.record import Mention, PersonName
from ..russian.inflection import inflect, noun_reading
from ..russian.morphology import CASE_NAMES, CASES
from ..russian.pronouns import FEMININE, MASCULINE
from ..russian.word_lists import word_list
from ..text.changes import Change, Changed
from ..text.text import Text
from .convert import write_speech
from .corpora.document import Document, GoldName, GoldSpeech
from .corpora.labelled import read_labelled
from .corpora.sources import Source

Stretch = TypeVar("Stretch", GoldName, GoldSpeech)

TITLED, MOST_CHARACTERS = 5, 20
"""So many of the characters with most names get a title, and at most a third of them."""
COPIES_OF_NOVELS = 3


def write_titled(sources: Mapping[str, Source], work: Path) -> None:
    """Write such copies of the labelled fiction into `work/titled`. Its names are read by the trained lattice."""
    rng, pipe = random.Random(0), spacy.load(work / LATTICE).get_pipe("person_mentions")
    assert isinstance(pipe, PersonMentions)
    (work / "titled").mkdir(exist_ok=True)
    for corpus, originals, copies in (
        ("dostoevsky", sources["dostoevsky"].read("train"), COPIES_OF_NOVELS),
        ("fiction", read_labelled(sources["fiction"], "train"), 1),
    ):
        parsed = [(original, _parsed_names(original, pipe.parse)) for original in originals]
        titled = (with_titles(*own, rng) for own in parsed for _ in range(copies))
        write_speech(work / "titled" / f"{corpus}.train.spacy", titled)


def _parsed_names(novel: Document, parse: Callable[[Text, Iterable[Range]], list[Mention]]) -> dict[int, PersonName]:
    text = Text(novel.text)
    ranges = dict(sorted(text.between(name.start, name.end) for name in novel.names)).items()
    return {text.of_word(own.start)[0]: own.name for own in parse(text, ranges)}


def with_titles(novel: Document, names: Mapping[int, PersonName], rng: random.Random) -> Document:
    """`names` has the parsed names by their first characters. Some titles get a second bearer, who keeps the name."""
    text, genders = Text(novel.text), _genders(novel, names)
    cast = [person for person, _ in Counter(own.person for own in novel.names).most_common() if person in genders]
    cast = rng.sample(cast[:MOST_CHARACTERS], len(cast[:MOST_CHARACTERS]))
    unused = {gender: _unused_titles(text, gender, rng) for gender in ("masc", "fem")}
    habits: dict[str, tuple[str, float, float, float]] = {}
    """A title; how often it replaces the name in narration and in speech, and how often it stands before the name."""
    count = min(TITLED, len(cast) // 3)
    for person in cast[:count]:
        title = unused[genders[person]].pop()
        habits[person] = title, rng.choice((0.5, 0.95, 0.99)), rng.uniform(0.3, 0.9), rng.uniform(0.03, 0.6)
        rivals = [other for other in cast[count:] if genders[other] == genders[person] and other not in habits]
        habits |= dict.fromkeys(rivals[: rng.randrange(2)], (title, 0.02, 0.1, 0.9))
    edits, kept, titles = list[tuple[int, int, str]](), list[GoldName](), list[GoldName]()
    for name in novel.names:
        word, parsed = text.word_at(name.start), names.get(name.start)
        if name.person in habits and parsed and parsed.case and not parsed.address:
            title, in_narration, in_speech, before = habits[name.person]
            form = _inflected(title, parsed.case, text.sentence_start[word] or text.new_line[word - 1])
            if rng.random() < (in_speech if text.quotation[word] else in_narration):
                edits.append((name.start, name.end, form))
                titles.append(name)
                continue
            edits += [(name.start, name.start, form + " ")] * (rng.random() < before)
        kept.append(name)
    return _edited(novel, edits, kept, sorted(novel.references + titles, key=lambda own: own.start))


def _genders(novel: Document, names: Mapping[int, PersonName]) -> dict[str, str]:
    counts = Counter((own.person, names[own.start].gender) for own in novel.names if own.person and own.start in names)
    return {person: gender for (person, gender), _ in reversed(counts.most_common()) if gender}


def _unused_titles(text: Text, gender: str, rng: random.Random) -> list[str]:
    """Those that decline, with the ones that the novel has least at the end."""
    counts = Counter(word.lemma for word in text.words)
    titles = sorted(word_list("addresses", gender, *["any"] * (gender == "masc")))
    titles = [title for title in titles if "-" not in title and _inflected(title, "gen", False) != title]
    return sorted(rng.sample(titles, len(titles)), key=lambda title: -(counts[title] // 5))


def _inflected(title: str, case: str, opens: bool) -> str:
    reading = noun_reading(title, MASCULINE | FEMININE)
    word = (reading and inflect(title, reading, CASES[CASE_NAMES.index(case)], True)) or title
    return word.capitalize() if opens else word


def _edited(
    novel: Document, edits: list[tuple[int, int, str]], names: list[GoldName], titles: list[GoldName]
) -> Document:
    edits = [edit for edit, last in zip(edits, [(0, 0, ""), *edits], strict=False) if edit[0] >= last[1]]
    ends = np.array([end for _, end, _ in edits], dtype=int)
    shifts = np.cumsum([0, *(len(new) - (end - start) for start, end, new in edits)])

    def moved(own: Stretch) -> Stretch:
        start, end = (at + int(shifts[ends.searchsorted(at, "right")]) for at in (own.start, own.end))
        return replace(own, start=start, end=end)

    speeches = [
        replace(moved(own), start=own.start + int(shifts[ends.searchsorted(own.start)])) for own in novel.speeches
    ]
    text = Changed(novel.text, (Change(*edit) for edit in edits)).text
    return Document(novel.name, text, list(map(moved, names)), speeches=speeches, references=list(map(moved, titles)))
