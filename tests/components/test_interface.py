import dataclasses
import subprocess
import sys
from itertools import permutations

import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc, Span
from support import ALL, COMPONENTS, COUPLE, COURT, cast, links, pipeline, snapshot


def test_names_persons_and_pronouns(nlp):
    doc = nlp(COURT)
    first, second = doc.spans["person_mentions"]
    name = first._.person_name
    assert (name.first, name.last, name.gender, name.case, name.normal) == (
        "Анна",
        "Орлова",
        "fem",
        "acc",
        "Анна Орлова",
    )
    (person,) = doc._.persons
    assert (person.id, person.name) == ("P1", "Анна Орлова")
    assert [span.text for span in (*person.mentions, *person.pronouns)] == ["Анну Орлову", "Орловой", "Она"]
    assert second._.person == doc[5]._.person == doc[3]._.person == person
    assert [head.text for head in doc[5]._.antecedents] == ["Анну"]
    assert 0.5 < doc[5]._.antecedent_score <= 1
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Анну Орлову", "Она", "Орловой"]


def test_other_words_have_nothing(nlp):
    doc = nlp(COURT)
    assert (doc[0]._.person, doc[0]._.antecedents, doc[0]._.antecedent_score) == (None, [], None)
    assert (doc[1:4]._.person, doc[1:4]._.person_name) == (None, None)


def test_records_are_frozen(nlp):
    doc = nlp(COURT)
    for record in (doc._.persons[0], doc.spans["person_mentions"][0]._.person_name):
        with pytest.raises(dataclasses.FrozenInstanceError):
            record.first = "Мария"


def test_a_plural_includes_its_members(nlp):
    doc = nlp(COUPLE)
    plural = doc.spans["coref_clusters_3"]
    assert [span.text for span in plural] == ["Они"]
    assert [doc.spans[key][0].text for key in plural.attrs["includes"]] == ["Игорь Назаров", "Елена Суркова"]
    assert plural[0]._.person is None


def test_cluster_prefix_passes_downstream():
    doc = pipeline(name_coref={"cluster_prefix": "who"})(COURT)
    assert [key for key in doc.spans if key[-1].isdigit()] == ["who_1"]
    assert len(doc.spans["who_1"]) == 3


def test_displacy_shows_persons(nlp):
    page = displacy.render(nlp(COURT), style="span", options={"spans_key": "persons"})
    assert page.count("Анна Орлова") == 3


def test_each_component_works_alone():
    doc = pipeline("person_mentions")(COURT)
    assert (len(doc.spans["person_mentions"]), doc._.persons) == (2, [])
    assert cast(pipeline("name_coref")(COURT)) == {"Анна Орлова": ["Анну Орлову", "Орловой"]}
    assert links(pipeline("pronoun_anaphora")("Завод построил цех. Он работает с мая.")) in (
        [("Он", "цех")],
        [("Он", "Завод")],
    )


@pytest.mark.parametrize("name", COMPONENTS)
def test_another_language_is_refused(name):
    with pytest.raises(ValueError, match="Russian only.*'en'"):
        spacy.blank("en").add_pipe(name)


@pytest.mark.parametrize("name", COMPONENTS)
def test_an_unknown_method_is_refused(name):
    with pytest.raises(ValueError, match="no method 'magic'"):
        pipeline(name, **{name: {"method": "magic"}})


def test_own_entities_stand_in():
    nlp = pipeline(person_mentions={"method": "ents"})
    doc = nlp.make_doc("Иск г-на Котова к Анне Орловой отклонён.")
    doc.ents = [doc.char_span(4, 15, "PER")]
    doc = nlp(doc)
    assert cast(doc) == {"Котов": ["Котова"]}
    assert [ent.text for ent in doc.ents] == ["г-на Котова"]
    with pytest.raises(ValueError, match="needs doc.ents"):
        nlp(COURT)


def test_own_spans_are_parsed():
    nlp = pipeline("name_coref")
    doc = nlp.make_doc(COURT)
    doc.spans["person_mentions"] = [Span(doc, 2, 4)]
    assert cast(nlp(doc)) == {"Анна Орлова": ["Анну Орлову"]}


def test_tokens_and_entities_stay(nlp):
    doc = nlp(COURT)
    assert [token.text for token in doc] == [token.text for token in nlp.make_doc(COURT)]
    assert not doc.has_annotation("ENT_IOB")


@pytest.mark.parametrize("prefix", ["coref_clusters", "who"])
@pytest.mark.parametrize(
    "names", [COMPONENTS[:2], COMPONENTS, (*COMPONENTS, "noun_coref"), ALL, COMPONENTS[1:], COMPONENTS[2:]]
)
def test_joined_docs_are_refused_until_annotated_again(names, prefix):
    nlp = pipeline(*names, name_coref={"cluster_prefix": prefix}, pronoun_anaphora={"cluster_prefix": prefix})
    joined = Doc.from_docs([nlp(COUPLE), nlp(COURT)])
    for read in (lambda: joined._.persons, lambda: joined[0]._.person, lambda: joined._.resolved_text):
        with pytest.raises(ValueError, match="Annotate it again"):
            read()
    assert snapshot(nlp(joined)) == snapshot(nlp(joined.text))


@pytest.mark.parametrize("order", list(permutations(COMPONENTS)))
def test_any_order_gives_the_persons_and_their_pronouns(order):
    doc = pipeline(*order)(COURT)
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Анну Орлову", "Она", "Орловой"]
    assert [span.text for span in doc._.persons[0].pronouns] == ["Она"]


def test_names_that_change_under_their_persons_are_an_error_until_joined_again():
    nlp = pipeline("name_coref", "person_mentions", person_mentions={"method": "ents"})
    doc = nlp.make_doc(COURT)
    doc.ents = [Span(doc, 2, 4, "PER")]
    with pytest.raises(ValueError, match="Put person_mentions before name_coref"):
        cast(nlp(doc))
    assert cast(nlp.get_pipe("name_coref")(doc)) == {"Анна Орлова": ["Анну Орлову"]}


@pytest.mark.parametrize("names", [COMPONENTS, COMPONENTS[1:2], COMPONENTS[2:]])
@pytest.mark.parametrize(("key", "fix"), [("persons", "another key"), ("coref_clusters_1", "another cluster_prefix")])
def test_own_groups_are_never_overwritten(names, key, fix):
    nlp = pipeline(*names)
    doc = nlp.make_doc(COURT)
    doc.spans[key] = [doc[0:1]]
    with pytest.raises(ValueError, match=fix):
        nlp(doc)
    assert [span.text for span in doc.spans[key]] == ["Суд"]


def test_merging_tokens_afterwards_keeps_the_attributes(nlp):
    doc = nlp(COURT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert [span.text for span in doc._.persons[0].pronouns] == ["Она"]
    assert links(doc) == [("Она", "Анну Орлову")]


def test_imports_stay_light():
    script = """
import sys, spacy
spacy.blank("en")
ours = {name.removeprefix("spacy_corefru.") for name in sys.modules if name.startswith("spacy_corefru.")}
assert ours == {"factories", "models", "models.defaults"}
nlp = spacy.blank("ru")
for name in ("person_mentions", "name_coref", "pronoun_anaphora"):
    nlp.add_pipe(name)
assert nlp("Пришёл Иван Котов. Он сел.")._.resolved_text
assert not [name for name in sys.modules if name.startswith(("sklearn", "spacy_corefru.training"))]
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
