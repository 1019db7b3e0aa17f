"""A Doc in displaCy, with a colour for each person."""

import colorsys

from spacy import displacy
from spacy.tokens import Doc

from ...document.index import PERSONS, read_annotations


def colour(number: int, lightness: float = 0.82) -> str:
    """Hues a golden angle apart, so that neighbours differ however many there are."""
    return "#" + "".join(
        f"{round(255 * part):02x}" for part in colorsys.hls_to_rgb((0.58 + number * 0.382) % 1, lightness, 0.75)
    )


def show(doc: Doc, *, jupyter: bool | None = None, page: bool = False) -> str | None:
    """Display the persons in a notebook. Elsewhere, return the HTML."""
    read_annotations(doc)  # It raises if the persons are lost or out of date.
    if PERSONS not in doc.spans:
        raise ValueError("There are no persons to show. Add name_coref to the pipeline.")
    labels = dict.fromkeys(span.label_ for span in doc.spans[PERSONS])
    colours = {label: colour(i, 0.72) for i, label in enumerate(labels)}
    # displaCy would write a title into the page unescaped, so it is given the spans alone.
    parsed = displacy.parse_spans(doc, {"spans_key": PERSONS}) | {"title": None}
    return displacy.render(parsed, style="span", manual=True, options={"colors": colours}, jupyter=jupyter, page=page)
