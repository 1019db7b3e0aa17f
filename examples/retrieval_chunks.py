"""Paragraphs for a search index, each with its people and with its pronouns replaced.

python examples/retrieval_chunks.py spacy_corefru/example.txt
"""

import json
import re
import sys
from bisect import bisect_left
from pathlib import Path

import spacy


def main(path: str) -> None:
    nlp = spacy.blank("ru")
    nlp.max_length = 20_000_000
    for name in ("person_mentions", "name_coref", "pronoun_anaphora", "noun_coref"):
        nlp.add_pipe(name)
    text = Path(path).read_bytes().decode("utf-8-sig")
    # The whole text is read at once, so that a pronoun can reach into an earlier paragraph.
    doc = nlp(text)
    edits, mentions = doc._.resolved_edits, list(doc.spans["persons"])
    for paragraph in re.finditer(r"\S.*?(?=\s*\n\s*\n|\s*\Z)", text, re.DOTALL):
        start, end = paragraph.span()
        resolved = paragraph.group()
        for edit in reversed(
            edits[slice(*(bisect_left(edits, at, key=lambda edit: edit.start) for at in (start, end)))]
        ):
            resolved = resolved[: edit.start - start] + edit.text + resolved[edit.end - start :]
        inside = mentions[slice(*(bisect_left(mentions, at, key=lambda span: span.start_char) for at in (start, end)))]
        people = list(dict.fromkeys(span._.person.name for span in inside))
        print(json.dumps({"start": start, "end": end, "people": people, "text": resolved}, ensure_ascii=False))


if __name__ == "__main__":
    main(sys.argv[1])
