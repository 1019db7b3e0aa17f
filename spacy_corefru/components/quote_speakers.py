"""The `quote_speakers` component."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..anaphora.sources import Source
from ..document.clusters import DEFAULT_PREFIX, clusters_renewed, person_labels, stored_prefix
from ..document.links import LINKS, StoredLink, read_links
from ..document.persons import read_persons
from ..document.quotes import DIRECT, QUOTES, REPORTED, QuoteLayer, StoredQuote, write_quotes
from ..document.readings import read_reading, require_links
from ..evaluation.counts import Scores
from ..evaluation.speech import score_speakers
from ..learning.speakers import SpeakerLesson, SpeakerLessons
from ..learning.speech_gold import has_speech_gold
from ..quotes.attribution import attribute, speech_thresholds
from ..quotes.mentions import likeliest_person
from ..quotes.ranking import Parts
from ..russian.pronouns import possible_cases
from ..text.speech.record import Speech, Style
from ..text.text import Text
from .base import require_probability
from .trainable import NetworkComponent


class QuoteSpeakers(NetworkComponent):
    """Finds quotations, says who speaks each and to whom, and links the pronouns and titles that follow from that."""

    factory = "quote_speakers"
    gold = 'spans in doc.spans["quote_spans"] that are labelled by speaker as in doc.spans["persons"], or clusters'

    def __init__(self, vocab: Vocab, model: Model, name: str, weight_set: str, *, threshold: float | None) -> None:
        super().__init__(vocab, model, name, weight_set)
        require_probability(threshold)
        self.threshold, self._lessons = threshold, SpeakerLessons()

    def predict(self, docs: Sequence[Doc]) -> list[QuoteLayer]:
        """The quotations, titles and changed links of each Doc, which is left as it is."""
        return list(map(self._layer, docs, self.texts_of(docs)))

    def _layer(self, doc: Doc, text: Text) -> QuoteLayer:
        require_links(doc, self.factory)
        reading = read_reading(doc, text)
        thresholds = [own if self.threshold is None else self.threshold for own in speech_thresholds(text)]
        parts, titles, pronouns = attribute(self.loaded_model, reading, thresholds)
        quotes = list(map(partial(self._quote, text), text.speech.speeches, reading.sources, parts, thresholds))
        cases, links = {link.pronoun: link.case for link in read_links(doc)}, []
        for word, link in sorted(pronouns.items()):
            heads, score = (list(map(text.of_word, link.heads)), round(link.score, 4)) if link else ([], 0.0)
            case = cases.get(text.of_word(word), next(iter(possible_cases(text.key(word))), None))
            links.append(StoredLink(text.of_word(word), heads, score, case))
        return QuoteLayer(quotes, [(text.of_word(word), person) for word, person in sorted(titles.items())], links)

    def _quote(self, text: Text, speech: Speech, source: Source | None, parts: Parts, threshold: float) -> StoredQuote:
        *earlier, (start, end) = speech.parts
        end -= text.key(end - 1) == "," and end - 1 > start  # The comma before the author's words is the author's.
        (speaker, score), (addressee, chance) = map(likeliest_person, parts)
        is_sure = speaker is not None and score >= threshold
        return StoredQuote(
            [text.extent(*part) for part in (*earlier, (start, end))],
            REPORTED if speech.style == Style.REPORTED else DIRECT,
            speaker if is_sure else None,
            text.extent(source.start, source.end) if source else None,
            [addressee] if addressee is not None and addressee != speaker and chance >= threshold else [],
            round(min(score, 1.0), 4) if is_sure else None,
        )

    def set_annotations(self, docs: Sequence[Doc], layers: Sequence[QuoteLayer]) -> None:
        """Write what `predict` gave."""
        for doc, layer in zip(docs, layers, strict=True):
            # Quotations are in no cluster, so with no titles or links, as mostly in news, the clusters stay.
            changes_clusters = layer.titles or layer.links or QUOTES in doc.spans
            with (
                clusters_renewed(doc, stored_prefix(doc, LINKS) or DEFAULT_PREFIX)
                if changes_clusters
                else nullcontext()
            ):
                write_quotes(doc, layer, person_labels(read_persons(doc)))

    def has_gold(self, reference: Doc) -> bool:
        """Whether the Doc has speakers, or clusters of noun phrases that give them."""
        return has_speech_gold(reference)

    def lesson(self, examples: Sequence[Example]) -> SpeakerLesson:
        """The right persons of the titles and speeches. A long Doc gives a stretch of them, another each time."""
        return self._lessons.of(self.loaded_model, examples)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> Scores:
        """`speakers_p`, `speakers_r` and `speakers_f`."""
        return score_speakers(examples)
