import pytest
import spacy
from support import NEWS, cast, pipeline, snapshot

from spacy_corefru.document.texts import text_of
from spacy_corefru.published import literal_clustering
from spacy_corefru.published.flags import flag_words
from spacy_corefru.published.rule_finder import RULES, apply_rules
from spacy_corefru.russian.lexicon import default_lexicon

BLANK = spacy.blank("ru")


def published(**finder):
    return pipeline(
        "person_mentions",
        "name_coref",
        person_mentions={"method": "rules", **finder},
        name_coref={"method": "published"},
    )


def applies(rule, marked):
    words = text_of(BLANK(marked.replace("[", "").replace("]", "")))
    word = words.between(marked.index("["), marked.index("[") + 1)[0]
    return (rule, word) in apply_rules(flag_words(words, default_lexicon()))


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_rule_fits_its_example_and_not_its_counter_example(rule):
    assert applies(rule, rule.example)
    assert not applies(rule, rule.counter_example)


def test_rules_find_the_persons_of_a_news_item():
    assert list(cast(published()(NEWS))) == ["Анна Сергеевна Орлова", "Игорь Ветлугин"]


def test_a_verdict_holds_for_the_whole_text():
    assert cast(published()("Вошёл господин Мукан. Все ждали Мукана.")) == {"Мукан": ["Мукан", "Мукана"]}
    assert cast(published()("Вот озеро Мукан. Все ждали Мукана.")) == {}


@pytest.mark.parametrize(
    ("text", "config", "before", "after"),
    [
        ("Нам помог оби Мукан.", {"extend_words": {"masculine_addresses": ["Оби"]}}, 0, 1),
        ("Старый погост Муканов опустел.", {"extend_words": {"places": ["погост"]}}, 1, 0),
        ("Наш кооператив Муканов закрылся.", {"extend_words": {"organisations": ["кооператив"]}}, 1, 0),
        ("Алиса ответила.", {"extend_words": {"stop": ["Алиса"]}}, 1, 0),
        ("Наш город Муканов вырос.", {"replace_words": {"places": []}}, 0, 1),
    ],
)
def test_word_lists_can_be_edited(text, config, before, after):
    assert [len(nlp(text)._.persons) for nlp in (published(), published(**config))] == [before, after]


def test_an_unknown_word_list_is_refused():
    with pytest.raises(ValueError, match="no word list 'cities'"):
        published(extend_words={"cities": []})


def test_the_literal_clustering_keeps_contradictions_apart():
    doc = published()("Хиллари Клинтон выступила. Билл Клинтон молчал. Клинтон ответила.")
    assert cast(doc) == {"Хиллари Клинтон": ["Хиллари Клинтон", "Клинтон"], "Билл Клинтон": ["Билл Клинтон"]}


def test_the_literal_clustering_has_a_limit(monkeypatch):
    monkeypatch.setattr(literal_clustering, "MOST_PUBLISHED_VARIANTS", 2)
    with pytest.raises(ValueError, match="takes up to 2"):
        published()(NEWS)


def test_rules_are_saved_without_weights(tmp_path):
    nlp = published()
    nlp.to_disk(tmp_path)
    assert (tmp_path / "person_mentions" / "weights.npz").stat().st_size < 1000
    assert snapshot(spacy.load(tmp_path)(NEWS)) == snapshot(nlp(NEWS))
