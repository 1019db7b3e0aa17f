from support import COUPLE, MARKUP, pipeline

from spacy_corefru import show


def test_a_notebook_gives_each_person_a_colour(nlp):
    page = show(nlp(COUPLE), jupyter=False)
    colours = {piece[:7] for piece in page.split("background: ")[1:]}
    assert "Игорь Назаров" in page and len(colours) == 2


def test_text_stays_text_in_displacy():
    nlp = pipeline(person_mentions={"method": "ents"})
    doc = nlp.make_doc(f"Игрок под ником Ра&lt;b&gt;ма пишет {MARKUP}")
    doc.ents = [doc.char_span(16, 29, "PER", alignment_mode="expand")]
    doc = nlp(doc)
    doc.user_data["title"] = MARKUP
    assert "<" in doc._.persons[0].name
    assert not any(tag in show(doc, jupyter=False) for tag in ("<img", "<script", "<b>"))
