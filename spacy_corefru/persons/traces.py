"""A person while documents are being linked, and the features of taking two for one."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..models.feature_weights import Features
from ..names.pieces import SMALL_WORDS
from ..names.record import Form
from ..russian.declension import LAST, dictionary_entries
from ..russian.dictionary import CACHE_SIZE
from ..russian.diminutives import common_genders, formal_names, is_pet_name
from ..russian.morphology import analyse
from ..russian.word_lists import word_labels, word_list
from .appearance import Appearance
from .comparison import MISMATCH, PARTS, RELAXED, contradicts, is_initial, relation, within
from .entities import shape_of
from .rows import sound_of, words_of

FREQUENT = "frequent surname"
_LONG = 6
_SLAVIC_SOUND = re.compile("(?:[oe]va?|ina?|[sc]k(?:i|oi|aia)|ko|uk|ich|ian)$")
_COMMON_SURNAMES = word_list("surnames", "frequent")


def head_of(form: Form) -> str:
    """The part by which a name is filed: the surname, where it is given in full."""
    parts = (form.last, form.first, form.patronymic, form.nickname)
    return next((part for part in parts if part and not is_initial(part)), max(parts))


@lru_cache(maxsize=CACHE_SIZE // 4)
def block_of_word(head: str) -> str:
    """Transcriptions of a long foreign name differ most in their vowels: «Гутерреш», «Гутерриш»."""
    sound = sound_of((words_of(head) or [""])[-1])
    is_foreign = len(sound) >= _LONG and not _SLAVIC_SOUND.search(sound)
    return _consonants(sound) if is_foreign else sound


def block_of(form: Form) -> str:
    """Only the names of one block are compared."""
    return block_of_word(head_of(form))


def first_keys(form: Form) -> set[str]:
    """What the shapes of a first name have in common. An initial has none."""
    words = [] if is_initial(form.first) else words_of(form.first)[:1]
    return {sound_of(name) for word in words for name in {word, *formal_names(word)}}


class Trace:
    """What some documents say of one person."""

    def __init__(self, form: Form, titles: Iterable[str], neighbours: Iterable[str], documents: int = 1) -> None:
        self.form, self.documents = form, documents
        words = [_title_words(title) for title in titles]
        self.nouns = dict.fromkeys(own[0] for own in words if own)
        """Those that head its titles, as «министр»."""
        self.words = dict.fromkeys(word for own in words for word in own[1:])
        """The other words of them, as «финансы»."""
        self.walks = {walk for own in words for walk in _walks_of(own)}
        self.neighbours = dict.fromkeys(map(block_of_word, neighbours))
        self.texts: set[str] = set()
        self.members: list[int] = []

    @classmethod
    def of(cls, appearance: Appearance, number: int) -> "Trace":
        """That of one appearance, which has this number among the `members`."""
        trace = cls(appearance.form, appearance.titles, appearance.neighbours)
        trace.texts, trace.members = {appearance.text}, [number]
        return trace

    @property
    def clues(self) -> list[str]:
        """The words of its titles, and its neighbours."""
        return [*self.nouns, *self.words, *self.neighbours]

    def add(self, other: "Trace") -> None:
        """Take in all that is known of another."""
        self.form = Form(*(max(pair, key=_fullness) for pair in zip(self.form, other.form, strict=True)))
        self.documents += other.documents
        self.nouns.update(other.nouns)
        self.words.update(other.words)
        self.walks |= other.walks
        self.neighbours.update(other.neighbours)
        self.texts |= other.texts
        self.members += other.members

    def clashes_with(self, other: "Trace") -> bool:
        """«Сенатор» and «губернатор» may well be one man, and «сенатор» and «хоккеист» hardly."""
        return bool(self.walks and other.walks and self.walks.isdisjoint(other.walks))

    def excludes(self, other: "Trace") -> bool:
        """Whether their names contradict, or one text has them as two people."""
        return (
            are_of_two_generations(self.form, other.form)
            or not self.texts.isdisjoint(other.texts)
            or contradicts(self.form, spelt_as(other.form, self.form))
        )


def are_of_two_generations(one: Form, other: Form) -> bool:
    """A text that means «Трамп-младший» or «Пётр I» says so, while a father often goes by the plain name."""
    return one.suffix.replace("старший", "") != other.suffix.replace("старший", "")


def _fullness(part: str) -> tuple[bool, bool, bool]:
    return bool(part), not is_initial(part), not is_pet_name(part)


def spelt_as(form: Form, model: Form) -> Form:
    """The form, with the model's transcription of each part that sounds the same.

    Where the first name or the surname does, the other may differ in its vowels too.
    """
    first, patronymic, last = (_sounds(mine) == _sounds(theirs) for mine, theirs in zip(form[:3], model, strict=False))
    if first != last and all((form.first, form.last, model.first, model.last)) and not is_initial(form.first):
        is_alike = (
            block_of_word(form.last) == block_of_word(model.last)
            if first
            else _differ_in_vowels(form.first, model.first)
        )
        first, last = first or is_alike, last or is_alike
    alike = zip(PARTS, (first, patronymic, last), strict=True)
    return form._replace(**{part: getattr(model, part) for part, is_alike in alike if is_alike})


def _differ_in_vowels(one: str, other: str) -> bool:
    """Of first names: «Биньямин» and «Беньямин» do, while «Марина» and «Марьяна» are two well-known names."""
    mine, theirs = ("".join(_sounds(name)) for name in (one, other))
    are_known = (common_genders(one) or common_genders(other)) and dictionary_entries(one) and dictionary_entries(other)
    return min(len(mine), len(theirs)) >= _LONG and _consonants(mine) == _consonants(theirs) and not are_known


def _consonants(sound: str) -> str:
    return sound[0] + re.sub("[aeiou]", "", sound[1:])


@lru_cache(maxsize=CACHE_SIZE // 4)
def _sounds(part: str) -> tuple[str, ...]:
    return tuple([sound_of(word) for word in words_of(part) if word not in SMALL_WORDS])


@lru_cache(maxsize=CACHE_SIZE // 4)
def _title_words(title: str) -> tuple[str, ...]:
    """The lemmas, with the noun for the person first. «Экс-министр» is a «министр»."""
    words = [word for word in map(analyse, words_of(title)) if len(word.key) > 2 and word.key not in ("экс", "вице")]
    head = next((word.key for word in words if word.may_be("NOUN") and word.may_be("anim")), None)
    return tuple(dict.fromkeys([*filter(None, [head]), *(word.lemma for word in words if word.key != head)]))


def _walks_of(words: tuple[str, ...]) -> Sequence[str]:
    """The first word that shows one decides: «врач сборной» is in medicine, and «глава сборной» in sport."""
    table = word_labels("occupations")
    return next((table[word] for word in words if word in table), [])


def _title_features(one: Trace, other: Trace) -> dict[str, float]:
    if not one.nouns or not other.nouns:
        return {"no titles to compare": 1}
    features: dict[str, float] = {
        "the same title": any(noun in other.nouns for noun in one.nouns),
        "titles share other words": min(sum(word in other.words for word in one.words), 2),
    }
    if one.walks and other.walks:
        features["walks of life differ" if one.clashes_with(other) else "the same walk of life"] = 1
    return features


def rarity_of(form: Form) -> str:
    """How many people may bear the name."""
    if not form.last or is_initial(form.last):
        return "monarch" if form.suffix else "common first name" if common_genders(form.first) else "rare first name"
    if form.last in _COMMON_SURNAMES or form.last[:-1] in _COMMON_SURNAMES:
        return FREQUENT
    is_listed = any(role == LAST for role, _ in dictionary_entries(form.last))
    return "listed surname" if is_listed else "rare surname"


def link_features(one: Trace, other: Trace) -> Features:
    """Those of taking `one` for `other`."""
    form = spelt_as(one.form, other.form)
    shared = [
        part
        for part, mine, theirs in zip(PARTS, form, other.form, strict=False)
        if mine and theirs and relation(mine, theirs, part) not in (RELAXED, MISMATCH)
        if not is_initial(mine) and not is_initial(theirs)
    ]
    is_full = ("first" in shared and "last" in shared) or bool(shared and form.suffix and other.form.suffix)
    kind = "full" if is_full else "surname" if "last" in shared else "no surname"
    near = sum(neighbour in other.neighbours for neighbour in one.neighbours)
    # Being much in the news says little against a clash, or against all the other Ивановы.
    is_anyones = kind == "surname" and not form.first and rarity_of(form) == FREQUENT
    against = ", and a clash" if one.clashes_with(other) else ", and anyone's name" * is_anyones
    of_names = {
        "bias": 1,
        rarity_of(form): 1,
        "common first name": "first" in shared and bool(common_genders(form.first)),
        "patronymic": "patronymic" in shared,
        "initial": bool(form.first and other.form.first) and "first" not in shared,
        "other vowels": list(map(_sounds, form[:3])) != list(map(_sounds, one.form[:3])),
        "says more": not within(form, other.form),
        f"to a {shape_of(other.form)}": 1,
        f"documents{against}": math.log(min(other.documents, 20)) / 2,
    }
    of_texts = {"a neighbour": near > 0, "neighbours": math.log1p(min(near, 6)), **_title_features(one, other)}
    features = {f"{kind}: {name}": float(value) for name, value in (of_names | of_texts).items() if value}
    return features | {name: float(value) for name, value in of_texts.items() if value}
