"""Who is named most across a news feed.

python examples/most_mentioned.py examples/feed.jsonl
"""

import json
import sys

import spacy_corefru


def main(path: str) -> None:
    nlp = spacy_corefru.load(nouns=False, quotes=False)
    with open(path, encoding="utf-8-sig") as lines:
        collection = spacy_corefru.collect_people(nlp, (json.loads(line)["text"] for line in lines if line.strip()))
    for person in collection.people[:20]:
        print(f"{person.name}: {person.mentions} mentions in {person.documents} articles")


if __name__ == "__main__":
    main(sys.argv[1])
