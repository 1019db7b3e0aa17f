"""Natasha, the usual Russian tool on a CPU, as the benchmarks run it. As a script: its scores on the test splits.

python benchmarks/peer.py --corpora assets/corpora --converted work/corpus
"""

import argparse
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import natasha

FIELDS = {"first": "firstname", "middle": "patronymic", "last": "lastname"}


def natasha_names() -> Callable[[str], list]:
    """Segmenter, morphology, NER, normalisation and name parts. Gives the spans of persons."""
    segmenter, vocab, embedding = natasha.Segmenter(), natasha.MorphVocab(), natasha.NewsEmbedding()
    morphology, entities = natasha.NewsMorphTagger(embedding), natasha.NewsNERTagger(embedding)
    names = natasha.NamesExtractor(vocab)

    def run(text: str) -> list:
        doc = natasha.Doc(text)
        doc.segment(segmenter)
        doc.tag_morph(morphology)
        doc.tag_ner(entities)
        persons = [span for span in doc.spans if span.type == natasha.PER]
        for span in persons:
            span.normalize(vocab)
            span.extract_fact(names)
        return persons

    return run


def by_surname(spans: list) -> list[list[tuple[str, str]]]:
    """Natasha joins no mentions. Here those of one surname are a person, as is a first name that no such one has."""
    persons: dict[str, dict[str, str]] = defaultdict(dict)
    for parts in sorted((span.fact.as_dict for span in spans if span.fact), key=lambda parts: "last" not in parts):
        bearers = (key for key, person in persons.items() if person.get("first") == parts.get("first"))
        person = persons[parts.get("last") or next(bearers, parts.get("first", ""))]
        person |= {key: max(person.get(key, ""), value, key=len) for key, value in parts.items()}
    return [[(FIELDS[key], value) for key, value in person.items()] for person in persons.values()]


def main() -> None:
    # Imported here, so that the timed process has nothing of ours in it.
    from spacy.vocab import Vocab
    from spacy_corefru.training.gold import read_docs
    from spacy_corefru.training.metrics.counts import summary
    from spacy_corefru.training.metrics.factrueval import score_entities, score_mentions
    from texts import ROOT, add_corpora_option, open_source

    from spacy_corefru.training.corpora.factrueval import read_book
    from spacy_corefru.training.evaluate import nominative_scores

    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_option(parser)
    parser.add_argument("--converted", type=Path, default=ROOT / "work" / "corpus")
    args = parser.parse_args()
    run, source = natasha_names(), open_source("factrueval", args.corpora)
    books = [read_book(source.root, name) for name in source.documents("test")]
    found = [(book, run(book.text)) for book in books]
    print("track 1", summary([score_mentions(book, [(s.start, s.stop) for s in spans]) for book, spans in found]))
    print("track 2", summary([score_entities(book, by_surname(spans)) for book, spans in found]))
    references = read_docs(Vocab(), args.converted, ["runormas.test"])
    print("RuNormAS", nominative_scores(lambda text: {(s.start, s.stop): s.normal for s in run(text)}, references))


if __name__ == "__main__":
    main()
