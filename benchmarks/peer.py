"""Natasha, the usual Russian tool on a CPU, as the benchmarks run it. As a script: its nominatives on RuNormAS.

python benchmarks/peer.py work/corpus
"""

import sys
from collections.abc import Callable

import natasha


def natasha_names() -> Callable[[str], dict[tuple[int, int], str]]:
    """Segmenter, morphology, NER, normalisation and name parts. Gives the nominative of each person's span."""
    segmenter, vocab, embedding = natasha.Segmenter(), natasha.MorphVocab(), natasha.NewsEmbedding()
    morphology, entities = natasha.NewsMorphTagger(embedding), natasha.NewsNERTagger(embedding)
    names = natasha.NamesExtractor(vocab)

    def run(text: str) -> dict[tuple[int, int], str]:
        doc = natasha.Doc(text)
        doc.segment(segmenter)
        doc.tag_morph(morphology)
        doc.tag_ner(entities)
        persons = [span for span in doc.spans if span.type == natasha.PER]
        for span in persons:
            span.normalize(vocab)
            span.extract_fact(names)
        return {(span.start, span.stop): span.normal for span in persons}

    return run


if __name__ == "__main__":
    from spacy.vocab import Vocab

    from spacy_corefru.training.evaluate import nominative_scores
    from spacy_corefru.training.gold import read_docs

    print(nominative_scores(natasha_names(), read_docs(Vocab(), sys.argv[1], ["runormas.test"])))
