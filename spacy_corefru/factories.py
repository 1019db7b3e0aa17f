"""What spaCy finds through the entry points. Every `Language` imports this, so the real work is imported late."""

from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

from .models.defaults import DEFAULT, ENCODERS


@registry.architectures("spacy_corefru.ConvolutionEncoder.v1")
def make_convolution_encoder(
    width: int, dilations: list[int], context: int | None, light: bool = False, heads: int = 1
) -> Model:
    """The small encoder. A dilation of 0 is a layer of attention, and it reads `context` words around those wanted."""
    from .models.small_encoder import build_convolution_encoder

    return build_convolution_encoder(width, dilations, context, light, heads)


@registry.architectures("spacy_corefru.TransformerEncoder.v1")
def make_transformer_encoder() -> Model:
    """The fine-tuned transformer. It is part of the weights, so it has no settings."""
    from .models.transformer.encoder import build_transformer_encoder

    return build_transformer_encoder()


@registry.architectures("spacy_corefru.NameTagger.v2")
def make_name_tagger(encoder: Model, parts: bool = False) -> Model:
    """The model of `person_mentions`."""
    from .names.tagging import build_tagger

    return build_tagger(encoder, parts)


@registry.architectures("spacy_corefru.PronounRanker.v2")
def make_pronoun_ranker(encoder: Model, hidden: int, wide: bool = False) -> Model:
    """The model of `pronoun_anaphora`."""
    from .anaphora.ranking import build_pronoun_ranker

    return build_pronoun_ranker(encoder, hidden, wide)


@registry.architectures("spacy_corefru.NounRanker.v2")
def make_noun_ranker(encoder: Model, hidden: int, wide: bool = False, members: bool = False) -> Model:
    """The model of `noun_coref`."""
    from .nouns.ranking import build_noun_ranker

    return build_noun_ranker(encoder, hidden, wide, members)


@registry.architectures("spacy_corefru.SpeakerRanker.v1")
def make_speaker_ranker(encoder: Model, hidden: int, encoder_weight: float) -> Model:
    """The model of `quote_speakers`."""
    from .quotes.ranking import build_speaker_ranker

    return build_speaker_ranker(encoder, hidden, encoder_weight)


# The configs of pipelines saved with format 1 name these, which had the small encoder built in.
@registry.architectures("spacy_corefru.NameTagger.v1")
def _make_name_tagger_v1(width: int, steps: list[int]) -> Model:
    return make_name_tagger(make_convolution_encoder(width, steps, 6))


@registry.architectures("spacy_corefru.PronounRanker.v1")
def _make_pronoun_ranker_v1(width: int, steps: list[int], hidden: int) -> Model:
    return make_pronoun_ranker(make_convolution_encoder(width, steps, 12), hidden)


@registry.architectures("spacy_corefru.NounRanker.v1")
def _make_noun_ranker_v1(width: int, steps: list[int], hidden: int) -> Model:
    return make_noun_ranker(make_convolution_encoder(width, steps, 64), hidden)


def _default_model(factory: str, architecture: str, **settings: float) -> dict[str, Any]:
    encoder = {"@architectures": "spacy_corefru.ConvolutionEncoder.v1", **ENCODERS[factory]}
    return {"@architectures": architecture, **settings, "encoder": encoder}


def _weight_set(nlp: Language, chosen: str | None) -> str:
    """With no choice, a component follows those already added, so that an open pipeline stays open."""
    earlier = (pipe.weight_set for _, pipe in reversed(nlp.components) if hasattr(pipe, "weight_set"))
    return next(earlier, DEFAULT) if chosen is None else chosen


def _require_method(factory: str, method: str, *methods: str) -> None:
    if method not in methods:
        raise ValueError(f"{factory} has no method {method!r}. Choose one of: {', '.join(methods)}.")


@Language.factory(
    "person_mentions",
    assigns=["doc.spans", "span._.person_name"],
    default_config={
        "method": "tagger",
        "weights": None,
        "replace_words": {},
        "extend_words": {},
        "model": _default_model("person_mentions", "spacy_corefru.NameTagger.v2", parts=True),
    },
    default_score_weights={"names_f": 1.0, "names_p": 0.0, "names_r": 0.0},
)
def make_person_mentions(
    nlp: Language,
    name: str,
    method: str,
    weights: str | None,
    replace_words: dict[str, list[str]],
    extend_words: dict[str, list[str]],
    model: Model,
) -> Any:
    """The component that finds names, by this method."""
    from .components.person_mentions import PersonMentions
    from .published.rule_finder import RuleFinder
    from .russian.lexicon import default_lexicon

    _require_method("person_mentions", method, "tagger", "ents", "rules")
    lexicon = default_lexicon().edited(replace_words, extend_words)
    if method == "rules":
        return RuleFinder(nlp.vocab, name, _weight_set(nlp, weights), lexicon=lexicon)
    return PersonMentions(
        nlp.vocab, model, name, _weight_set(nlp, weights), lexicon=lexicon, from_entities=method == "ents"
    )


@Language.factory(
    "name_coref",
    assigns=["doc.spans", "doc._.persons", "span._.person", "token._.person"],
    default_config={"method": "default", "weights": None, "known_people": [], "cluster_prefix": "coref_clusters"},
    default_score_weights={"persons_f": 1.0, "persons_p": 0.0, "persons_r": 0.0},
)
def make_name_coref(
    nlp: Language,
    name: str,
    method: str,
    weights: str | None,
    known_people: list[dict[str, Any]] | str,
    cluster_prefix: str,
) -> Any:
    """The component that joins names into persons, by this method."""
    from .components.name_coref import NameCoref
    from .formats.readers.people import read_people
    from .persons.known import KnownPeople
    from .persons.rows import rows_of_entries
    from .published.literal_clustering import LiteralNameCoref

    _require_method("name_coref", method, "default", "published")
    kind = LiteralNameCoref if method == "published" else NameCoref
    known = read_people(known_people) if isinstance(known_people, str) else KnownPeople(rows_of_entries(known_people))
    return kind(nlp.vocab, name, _weight_set(nlp, weights), known=known, cluster_prefix=cluster_prefix)


@Language.factory(
    "pronoun_anaphora",
    assigns=["doc.spans", "token._.antecedents", "token._.antecedent_score"],
    default_config={
        "method": "ranker",
        "weights": None,
        "threshold": None,
        "cluster_prefix": None,
        "model": _default_model("pronoun_anaphora", "spacy_corefru.PronounRanker.v2", hidden=96),
    },
    default_score_weights={"pronouns_f": 1.0, "pronouns_p": 0.0, "pronouns_r": 0.0},
)
def make_pronoun_anaphora(
    nlp: Language,
    name: str,
    method: str,
    weights: str | None,
    threshold: float | None,
    cluster_prefix: str | None,
    model: Model,
) -> Any:
    """The component that resolves pronouns, by this method."""
    from .components.pronoun_anaphora import PronounAnaphora
    from .published.pronoun_forest import PronounForest

    _require_method("pronoun_anaphora", method, "ranker", "forest")
    if method == "forest":
        return PronounForest(nlp.vocab, name, threshold=threshold, cluster_prefix=cluster_prefix)
    return PronounAnaphora(
        nlp.vocab, model, name, _weight_set(nlp, weights), threshold=threshold, cluster_prefix=cluster_prefix
    )


@Language.factory(
    "noun_coref",
    assigns=["doc.spans"],
    requires=["doc._.persons", "token._.antecedents"],
    default_config={
        "weights": None,
        "model": _default_model("noun_coref", "spacy_corefru.NounRanker.v2", hidden=80),
    },
    default_score_weights={"lea_f": 1.0, "lea_p": 0.0, "lea_r": 0.0},
)
def make_noun_coref(nlp: Language, name: str, weights: str | None, model: Model) -> Any:
    """The component that links noun phrases."""
    from .components.noun_coref import NounCoref

    return NounCoref(nlp.vocab, model, name, _weight_set(nlp, weights))


@Language.factory(
    "quote_speakers",
    assigns=["doc.spans", "doc._.quotes"],
    requires=["doc._.persons", "token._.antecedents"],
    default_config={
        "weights": None,
        "threshold": None,
        "model": _default_model("quote_speakers", "spacy_corefru.SpeakerRanker.v1", hidden=64, encoder_weight=0.2),
    },
    default_score_weights={"speakers_f": 1.0, "speakers_p": 0.0, "speakers_r": 0.0},
)
def make_quote_speakers(nlp: Language, name: str, weights: str | None, threshold: float | None, model: Model) -> Any:
    """The component that says who said what."""
    from .components.quote_speakers import QuoteSpeakers

    return QuoteSpeakers(nlp.vocab, model, name, _weight_set(nlp, weights), threshold=threshold)
