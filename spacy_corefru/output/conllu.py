"""CoNLL-U with CorefUD's `Entity` attribute. There is no parse: every word hangs on the root."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc

from ..components import annotations
from ..components.stored import entities
from ..components.words import Words


def to_conllu(doc: Doc, document: object, number: int) -> str:
    """`number` makes the entity and sentence ids unique within a file."""
    words, source = Words.of(doc), doc.text
    if not len(words):
        return ""
    misc, sentence_start = _entity_marks(doc, words, f"d{number}.e")
    lines = [f"# newdoc id = {' '.join(str(document).split())}", "# global.Entity = eid-etype-head-other"]
    bounds = [0, *(np.flatnonzero(sentence_start[1:]) + 1).tolist(), len(words)]
    for count, (start, end) in enumerate(pairwise(bounds), 1):
        forms = ["".join(source[slice(*words.of_word(i))].split()) or "_" for i in range(start, end)]
        glued = [*words.glued[start + 1 : end].tolist(), end < len(words) and bool(words.glued[end])]
        text = "".join(form + " " * (not tight) for form, tight in zip(forms, glued, strict=True)).strip()
        lines += ["# newpar"] * bool(words.new_line[start]) + [f"# sent_id = d{number}.s{count}", f"# text = {text}"]
        for i, form, tight in zip(range(start, end), forms, glued, strict=True):
            own = [*misc[i], *["SpaceAfter=No"] * tight, "TokenRange={}:{}".format(*words.of_word(i))]
            lines.append(f"{i - start + 1}\t{form}\t_\t_\t_\t_\t0\t_\t_\t{'|'.join(own)}")
        lines.append("")
    return "\n".join(lines) + "\n"


def _entity_marks(doc: Doc, words: Words, prefix: str) -> tuple[dict[int, list[str]], np.ndarray]:
    """The MISC attributes of each word, and the sentence starts, less those inside a mention."""
    stored = annotations.read(doc)
    clusters, includes = entities(stored)
    sentence_start = words.sentence_start.copy()
    brackets: dict[int, list[tuple[int, int, str]]] = defaultdict(list)
    split: dict[int, list[str]] = defaultdict(list)
    for entity, extents in enumerate(clusters, 1):
        kind = "person" if any(stored.owner_between(*extent, False) is not None for extent in extents) else "other"
        for start, end in (words.between(*extent) for extent in extents):
            sentence_start[start + 1 : end] = False
            if end - start == 1:
                brackets[start].append((1, 0, f"({prefix}{entity}-{kind}-1)"))
            else:
                # Outer mentions open first and close last.
                brackets[start].append((0, -end, f"({prefix}{entity}-{kind}-1"))
                brackets[end - 1].append((2, -start, f"{prefix}{entity})"))
        if len(members := includes[entity - 1]) > 1:
            split[words.between(*extents[0])[0]] += [f"{prefix}{member + 1}<{prefix}{entity}" for member in members]
    misc: dict[int, list[str]] = defaultdict(list)
    for word, own in brackets.items():
        misc[word].append("Entity=" + "".join(mark for *_, mark in sorted(own)))
        if word in split:
            misc[word].append("SplitAnte=" + ",".join(split[word]))
    return misc, sentence_start
