"""What the methods of `pronoun_anaphora` share: candidates, decoding and annotation."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..anaphora.candidates import Anaphors, Candidates, Named, find_anaphors, find_candidates
from ..anaphora.decoding import Options, best_links
from ..russian.government import governed_case
from ..russian.pronouns import possible_cases
from . import annotations
from .stepwise import Steps, Stepwise
from .stored import StoredLink
from .words import Words

Cases = dict[int, dict[str, float]]


class PronounLinker(Stepwise):
    """A method supplies `predict` and `tuned_threshold`."""

    def configure(self, threshold: float | None, cluster_prefix: str | None) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise ValueError(f"threshold is a probability, from 0 to 1, and {threshold} is not.")
        self.threshold, self.cluster_prefix = threshold, cluster_prefix

    @property
    def tuned_threshold(self) -> float:
        raise NotImplementedError

    def predict(
        self, doc: Doc, words: Words, anaphors: Anaphors, candidates: Candidates
    ) -> Steps[tuple[Options, Cases]]:
        """The likely candidates of each anaphor, and the weight of each case for it."""
        raise NotImplementedError

    def steps(self, doc: Doc, words: Words) -> Steps[None]:
        threshold = self.tuned_threshold if self.threshold is None else self.threshold
        anaphors, links = find_anaphors(words), []
        if len(anaphors):
            candidates = find_candidates(words, anaphors, named_mentions(doc, words))
            yield
            options, cases = (
                (yield from self.predict(doc, words, anaphors, candidates)) if candidates.heads else ({}, {})
            )
            links = [
                StoredLink(
                    words.of_word(link.pronoun),
                    list(map(words.of_word, link.heads)),
                    link.score,
                    governed_case(words, link.pronoun)
                    or max(possible_cases(words.key(link.pronoun)), key=cases[link.pronoun].__getitem__, default=None),
                )
                for link in best_links(anaphors, candidates, options)
                if link.score >= threshold
            ]
        annotations.write_links(doc, links, self.cluster_prefix)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        from ..training.scorers import score_links

        return score_links(examples)


def named_mentions(doc: Doc, words: Words) -> list[Named]:
    """The names that earlier components found, if any."""
    stored = annotations.read(doc)
    names = []
    for mention in annotations.stored_mentions(doc, words) or ():
        extent = words.extent(mention.start, mention.end)
        named = [i for i in range(mention.start, mention.end) if words.words[i].capitalised and len(words.key(i)) > 2]
        head = next((i for i in named if not words.key(i).endswith(".")), mention.start)
        person = stored.owners.get(extent)
        gender = mention.name.gender if person is None else stored.persons[person]["gender"]
        names.append(Named(mention.start, mention.end, head, person, gender, mention.descriptor_head))
    return names
