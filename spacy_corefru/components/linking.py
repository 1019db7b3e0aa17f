"""What the methods of `pronoun_anaphora` share: candidates, decoding and annotation."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..anaphora.candidates import Anaphors, Candidates, Named, find_anaphors, find_candidates
from ..anaphora.decoding import Options, best_links
from ..anaphora.government import governed_case
from ..document.clusters import DEFAULT_PREFIX, clusters_renewed, stored_prefix
from ..document.links import StoredLink, read_links, write_links
from ..document.names import MENTIONS, read_mentions
from ..document.nouns import remove_chains
from ..document.persons import read_persons
from ..document.words import Words
from ..russian.pronouns import possible_cases
from .stepwise import Steps, Stepwise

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
                    round(link.score, 4),
                    governed_case(words, link.pronoun)
                    or max(possible_cases(words.key(link.pronoun)), key=cases[link.pronoun].__getitem__, default=None),
                )
                for link in best_links(anaphors, candidates, options)
                if link.score >= threshold
            ]
        prefix = self.cluster_prefix or stored_prefix(doc, MENTIONS) or DEFAULT_PREFIX
        with clusters_renewed(doc, prefix):
            if links != read_links(doc):
                remove_chains(doc)
            write_links(doc, links, prefix)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        from ..training.scorers import score_links

        return score_links(examples)


def named_mentions(doc: Doc, words: Words) -> list[Named]:
    """The names that earlier components found, if any."""
    persons = read_persons(doc)
    owners = {extent: i for i, person in enumerate(persons) for extent in person.mentions}
    names = []
    for mention in read_mentions(doc, words) or ():
        extent = words.extent(mention.start, mention.end)
        named = [i for i in range(mention.start, mention.end) if words.words[i].capitalised and len(words.key(i)) > 2]
        head = next((i for i in named if not words.key(i).endswith(".")), mention.start)
        person = owners.get(extent)
        gender = mention.name.gender if person is None else persons[person].identity.gender
        names.append(Named(mention.start, mention.end, head, person, gender, mention.descriptor_head))
    return names
