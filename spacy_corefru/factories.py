"""What spaCy finds through the entry points. Every `Language` imports this, so the real work is imported late."""

from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

if TYPE_CHECKING:
    from .components.linking import PronounLinker
    from .components.name_coref import NameCoref
    from .components.noun_coref import NounCoref
    from .components.person_mentions import PersonMentions


@registry.architectures("spacy_corefru.NameTagger.v1")
def make_tagger_model(width: int, steps: list[int]) -> Model:
    from .models.tagger import build_tagger

    return build_tagger(width, steps)


@registry.architectures("spacy_corefru.PronounRanker.v1")
def make_pronoun_model(width: int, steps: list[int], hidden: int) -> Model:
    from .anaphora.features import FEATURE_COUNT
    from .models.ranker import build_ranker

    return build_ranker(width, steps, {"": (hidden, FEATURE_COUNT)})


@registry.architectures("spacy_corefru.NounRanker.v1")
def make_noun_model(width: int, steps: list[int], hidden: int) -> Model:
    from .models.ranker import build_ranker
    from .nouns.edges import EDGE_FEATURES, SIDES
    from .nouns.features import LINK_FEATURES

    return build_ranker(
        width, steps, {"link.": (hidden, LINK_FEATURES), **dict.fromkeys(SIDES, (hidden // 2, EDGE_FEATURES))}
    )


@Language.factory(
    "person_mentions",
    assigns=["doc.spans", "span._.person_name"],
    default_config={
        "method": "tagger",
        "replace_words": {},
        "extend_words": {},
        "model": {"@architectures": "spacy_corefru.NameTagger.v1", "width": 128, "steps": [1, 2, 4, 0, 1]},
    },
    default_score_weights={"names_f": 1.0, "names_p": 0.0, "names_r": 0.0},
)
def make_person_mentions(
    nlp: Language,
    name: str,
    method: str,
    replace_words: dict[str, list[str]],
    extend_words: dict[str, list[str]],
    model: Model,
) -> "PersonMentions":
    from .components.person_mentions import PersonMentions
    from .russian.lexicon import default_lexicon

    lexicon = default_lexicon().edited(replace_words, extend_words)
    return PersonMentions(nlp.vocab, model, name, method=method, lexicon=lexicon)


@Language.factory(
    "name_coref",
    assigns=["doc.spans", "doc._.persons", "span._.person", "token._.person"],
    default_config={"method": "default", "known_people": [], "cluster_prefix": "coref_clusters"},
    default_score_weights={"persons_f": 1.0, "persons_p": 0.0, "persons_r": 0.0},
)
def make_name_coref(
    nlp: Language, name: str, method: str, known_people: list[dict[str, Any]], cluster_prefix: str
) -> "NameCoref":
    from .components.name_coref import NameCoref

    return NameCoref(nlp.vocab, name, method=method, known_people=known_people, cluster_prefix=cluster_prefix)


@Language.factory(
    "pronoun_anaphora",
    assigns=["doc.spans", "token._.antecedents", "token._.antecedent_score"],
    default_config={
        "method": "ranker",
        "threshold": None,
        "cluster_prefix": None,
        "model": {
            "@architectures": "spacy_corefru.PronounRanker.v1",
            "width": 128,
            "steps": [1, 2, 4, 1, 0, 8, 1],
            "hidden": 96,
        },
    },
    default_score_weights={"pronouns_f": 1.0, "pronouns_p": 0.0, "pronouns_r": 0.0},
)
def make_pronoun_anaphora(
    nlp: Language, name: str, method: str, threshold: float | None, cluster_prefix: str | None, model: Model
) -> "PronounLinker":
    from .components.pronoun_anaphora import PronounAnaphora
    from .components.pronoun_forest import PronounForest

    if method == "forest":
        return PronounForest(nlp.vocab, name, threshold=threshold, cluster_prefix=cluster_prefix)
    if method != "ranker":
        raise ValueError(f"pronoun_anaphora has no method {method!r}. Choose one of: ranker, forest.")
    return PronounAnaphora(nlp.vocab, model, name, threshold=threshold, cluster_prefix=cluster_prefix)


@Language.factory(
    "noun_coref",
    assigns=["doc.spans"],
    requires=["doc._.persons", "token._.antecedents"],
    default_config={
        "model": {
            "@architectures": "spacy_corefru.NounRanker.v1",
            "width": 128,
            "steps": [1, 2, 4, 1, 0, 8, 1],
            "hidden": 80,
        }
    },
    default_score_weights={"lea_f": 1.0, "lea_p": 0.0, "lea_r": 0.0},
)
def make_noun_coref(nlp: Language, name: str, model: Model) -> "NounCoref":
    from .components.noun_coref import NounCoref

    return NounCoref(nlp.vocab, model, name)
