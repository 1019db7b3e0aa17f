"""Who is mentioned most across a news feed.

python examples/most_mentioned.py examples/feed.jsonl
"""

import json
import sys
from collections import Counter

import spacy


def main(path: str) -> None:
    nlp = spacy.blank("ru")
    for name in ("person_mentions", "name_coref", "pronoun_anaphora", "noun_coref"):
        nlp.add_pipe(name)
    mentions: Counter[str] = Counter()
    articles: Counter[str] = Counter()
    with open(path, encoding="utf-8-sig") as lines:
        for doc in nlp.pipe(json.loads(line)["text"] for line in lines if line.strip()):
            counts: Counter[str] = Counter()
            for person in doc._.persons:
                # Across texts a bare surname could be anyone. To follow given people, use `known_people`.
                if person.first and person.last:
                    total = len(person.mentions) + len(person.pronouns) + len(person.descriptions)
                    counts[f"{person.first} {person.last}".replace("ё", "е")] += total
            mentions.update(counts)
            articles.update(counts.keys())
    for name, count in mentions.most_common(20):
        print(f"{name}: {count} mentions in {articles[name]} articles")


if __name__ == "__main__":
    main(sys.argv[1])
