"""The measures of speakers and of pronouns in speech, on corpora that say who speaks."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..document.names import read_names
from ..evaluation.counts import Counts, Scores, summary
from ..evaluation.pronouns import GoldChains
from ..evaluation.speech import Answers
from ..russian.pronouns import YOU_FORMS
from ..text.text import Extent
from .corpora.document import Document, GoldSpeech

FIRST_PERSON = ("я", "меня", "мне", "мной")
SECOND_PERSON = tuple(form for form in YOU_FORMS if not form.startswith(("тво", "ваш")))
THIRD_PERSON = tuple("он его него ему нему нем она ее нее ей ней ею нею".split())
SCORE_BANDS = (0.7, 0.8, 0.9, 1.01)


def _answers(nlp: Language, documents: Sequence[Document]) -> Iterator[Answers]:
    for doc, document in zip(nlp.pipe(document.text for document in documents), documents, strict=True):
        names = [((name.start, name.end), name.person) for name in document.names if name.person]
        yield Answers(doc, names + _other_names(doc, document))


def _other_names(doc: Doc, document: Document) -> list[tuple[Extent, str]]:
    """The labels of news give one form of a speaker's name, and the corpus's own chains give the rest."""
    gold = GoldChains(document.text, document.chains, document.includes)
    labels = {gold.chain_of(name.start): name.person for name in document.names if document.chains}
    chains = ((name.extent, gold.chain_of(name.extent[0])) for name in read_names(doc))
    return [(extent, labels[chain]) for extent, chain in chains if chain is not None and chain in labels]


def _one(answers: Answers, labels: tuple[str, ...]) -> str | None:
    return labels[0] if len(labels) == 1 and labels[0] in answers.named else None


def _turns(document: Document) -> Iterator[GoldSpeech]:
    """The outermost speeches in paragraphs that start with a dash."""
    done = 0
    for speech in document.speeches:
        paragraph = document.text.rfind("\n", 0, speech.start) + 1
        if speech.start >= done and document.text[paragraph : paragraph + 3].lstrip().startswith(("—", "–", "-")):
            yield speech
        done = max(done, speech.end)


def _pronouns(answers: Answers, document: Document, forms: tuple[str, ...]) -> list[tuple[GoldSpeech, str | None]]:
    """For each of these forms in a speech: the innermost one, and the pronoun's person."""
    innermost = np.full(len(answers.text), -1)
    for i, speech in enumerate(document.speeches):
        innermost[slice(*answers.text.between(speech.start, speech.end))] = i
    words = np.flatnonzero(answers.text.is_any(*forms) & (innermost >= 0)).tolist()
    return [(document.speeches[innermost[word]], answers.person(word)) for word in words]


def _counts(answers: Answers, items: Iterable[tuple[tuple[str, ...], str | None]]) -> list[Counts]:
    """For the items of one named character, in blocks that are long enough to resample."""
    own = [(label, answer) for labels, answer in items if (label := _one(answers, labels))]
    return [answers.counts(own[start : start + 50]) for start in range(0, len(own), 50)]


def novel_scores(nlp: Language, documents: Sequence[Document]) -> Scores:
    """Speakers, the first and second person, and how often «он» in a speech is its own speaker or addressee.

    One of a crowd that is addressed may well be talked of, so only a sole addressee counts.
    """
    counts: dict[str, list[Counts]] = {"speakers": [], "first_person": [], "second_person": []}
    clashes, verdicts = [], []
    for answers, document in zip(_answers(nlp, documents), documents, strict=True):
        turns = [(own, answers.speaker((own.start, own.end))) for own in _turns(document)]
        first, second, third = (
            _pronouns(answers, document, own) for own in (FIRST_PERSON, SECOND_PERSON, THIRD_PERSON)
        )
        counts["speakers"] += _counts(answers, ((own.speakers, answer) for own, answer in turns))
        counts["first_person"] += _counts(answers, ((own.speakers, answer) for own, answer in first))
        counts["second_person"] += _counts(answers, ((own.addressees, answer) for own, answer in second))
        clashes += [(answer,) in (own.speakers, own.addressees) for own, answer in third if answer is not None]
        for own, answer in (turn for turn in turns if _one(answers, turn[0].speakers)):
            if (quote := answers.quote_at(answers.middle_word((own.start, own.end)))) and quote.score is not None:
                verdicts.append((quote.score, answer in own.speakers))
    clash = {"share": round(sum(clashes) / max(len(clashes), 1), 4), "other_links": len(clashes) - sum(clashes)}
    return {name: summary(own) for name, own in counts.items()} | {"clash": clash, "right_by_score": _bands(verdicts)}


def _bands(verdicts: Sequence[tuple[float, bool]]) -> dict[str, float]:
    bands = {
        low: [right for score, right in verdicts if low <= score < high]
        for low, high in zip(SCORE_BANDS, SCORE_BANDS[1:], strict=False)
    }
    return {str(low): round(sum(own) / max(len(own), 1), 3) for low, own in bands.items()}


def labelled_scores(nlp: Language, documents: Sequence[Document]) -> Scores:
    """Speakers on the project's own labels. A person given for an unnamed speaker is wrong."""
    counts = []
    for answers, document in zip(_answers(nlp, documents), documents, strict=True):
        items = [("".join(own.speakers), answers.speaker((own.start, own.end))) for own in document.speeches]
        counts.append(answers.counts(items))
    return summary(counts)


def reference_scores(nlp: Language, documents: Sequence[Document]) -> Scores:
    """On labelled fiction: the persons of «он» and «она», and those of titles."""
    counts: dict[str, list[Counts]] = {"third_person": [], "titles": []}
    for answers, document in zip(_answers(nlp, documents), documents, strict=True):
        words = [(answers.text.word_at(own.start), own.person) for own in document.references]
        for name, own in counts.items():
            kept = [item for item in words if (answers.text.key(item[0]) in THIRD_PERSON) == (name == "third_person")]
            own.append(answers.counts([(label, answers.person(word)) for word, label in kept]))
    return {name: summary(own) for name, own in counts.items()}
