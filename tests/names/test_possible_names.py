"""The tagger reads only near the words that could be a name."""

import numpy as np
import pytest
from support import cast

from spacy_corefru.names import finding


@pytest.mark.parametrize(
    ("text", "name"),
    [
        pytest.param(
            "Серена Уильямс вышла в финал. {} Серена победила.",
            "Серена",
            marks=pytest.mark.xfail(strict=True, reason="the tagger doubts a common word that only opens sentences"),
        ),
        ("Виктор Мороз вошёл. {} Мороз сел за стол.", "Мороз"),
        ("{} Парад принимал генерал де Голль.", "де Голль"),
        ("{} Привет, это вася петров.", "вася петров"),
        ("{} Договор подписал Котов.", "Котов"),
        ("{} СУД ОПРАВДАЛ АННУ ОРЛОВУ", "АННУ ОРЛОВУ"),
    ],
)
def test_a_name_that_looks_like_a_common_word_is_not_skipped(nlp, text, name):
    doc = nlp(text.format("День был тёплый, и на улице долго шёл дождь. " * 3))
    assert doc.spans["person_mentions"][-1].text == name


@pytest.mark.parametrize(
    "template",
    [
        "{0} А.В. обратился в суд.",
        "Судья {0} О.В. рассмотрела дело.",
        "{0} отказался от комментариев. Ранее депутат {0} заявил, что уйдёт.",
        "{0} заявил, что уйдёт. По словам адвоката, {0} устал.",
    ],
)
def test_skipping_words_loses_no_surname(nlp, monkeypatch, template):
    texts = map(template.format, "Лебедь Волк Соловей Сорока Береза Зима Мельник Орел Гусь Шило Щука Мороз".split())
    docs = list(nlp.pipe(texts))
    monkeypatch.setattr(finding, "possible_names", lambda text: np.arange(len(text)))
    assert [cast(doc) for doc in docs] == [cast(nlp(doc.text)) for doc in docs]
    assert sum(bool(cast(doc)) for doc in docs) > len(docs) / 2
