"""Other names that a text gives for a person: a nickname, or a Latin spelling as in «Тим Кук (Tim Cook)»."""

from collections.abc import Sequence

import Levenshtein

from ..names.record import Form, Mention
from ..names.word_features import looks_slavic
from ..russian.diminutives import common_genders
from ..russian.spelling import in_latin, is_latin
from ..text.text import Text

_SOUND_ALIKES = str.maketrans("cqwy", "kkvi")
ALIKE = 0.45
_MOST_WORDS_BETWEEN = 4


def _sounds(name: str) -> str:
    return " ".join(sorted(in_latin(name).translate(_SOUND_ALIKES).split()))


def _alike(cyrillic: str, latin: str) -> bool:
    def ratio(one: str, other: str) -> float:
        return Levenshtein.ratio(_sounds(one), _sounds(other))

    words = [max(ratio(word, other) for other in latin.split()) for word in cyrillic.split()]
    return sum(words) / len(words) >= ALIKE


def _unbroken(forms: list[Form]) -> list[Form]:
    """A scanned book keeps the hyphens of its line ends: «Рощин-ский» is the «Рощинский» of the other pages."""
    parts = {part for form in set(forms) for part in form[:3]}
    whole = {part: joined for part in parts if "-" in part and (joined := part.replace("-", "")) in parts}
    return [Form(*(whole.get(part, part) for part in form)) for form in forms] if whole else forms


def _in_their_roles(forms: list[Form]) -> list[Form]:
    """An unfamiliar word by itself shows no role, so «Хуанг» is the surname that it is in «Дженсен Хуанг»."""
    full = [form for form in set(forms) if form.first and form.last]
    only_first, only_last = {own.first for own in full}, {own.last for own in full}
    only_first, only_last = only_first - only_last, only_last - only_first

    def in_its_role(form: Form) -> Form:
        word = form.first or form.last
        is_misread = word in (only_last if form.first else only_first) and sum(map(bool, form[:3])) == 1
        is_unfamiliar = is_misread and not common_genders(word) and not looks_slavic(word)
        return form._replace(first=form.last, last=form.first) if is_unfamiliar else form

    return list(map(in_its_role, forms))


def comparable_forms(text: Text, mentions: Sequence[Mention]) -> list[Form]:
    """The form of each mention. A Latin spelling takes that of the Cyrillic name which it glosses."""
    forms = [Form.of(mention.name) for mention in mentions]
    # A court's «ФИО3» is one person throughout, whatever gender a verb beside it seems to show.
    forms = [form._replace(gender="") if form.last[-1:].isdigit() else form for form in forms]
    forms = _in_their_roles(_unbroken(forms))
    glossed: dict[tuple[str, str], set[Form]] = {}
    for i in range(1, len(mentions)):
        name, gloss = mentions[i - 1], mentions[i]
        own = forms[i]
        # «Анна Смирнова (в девичестве Козлова)», «Олег Рогов по прозвищу Скала»
        if (
            own.nickname
            and not any(own[:3])
            and gloss.start - name.end <= _MOST_WORDS_BETWEEN
            and text.sentence[gloss.start] == text.sentence[name.start]
        ):
            forms[i] = forms[i - 1] = forms[i - 1]._replace(nickname=own.nickname)
        bracketed = text.key(name.end) == "(" and gloss.start - name.end <= _MOST_WORDS_BETWEEN
        if (
            bracketed
            and is_latin(gloss.name.normal)
            and not is_latin(name.name.normal)
            and _alike(name.name.normal, gloss.name.normal)
        ):
            for first in (forms[i].first, ""):
                glossed.setdefault((first, forms[i].last), set()).add(forms[i - 1])
            forms[i] = forms[i - 1]
    # After «Анна Котова, урождённая Рогова», a lone «Рогову» is hers, unless someone else has that surname.
    nicknames = {own.nickname for own in forms if own.first} - {own.last for own in forms if own.first} - {""}
    forms = [Form(nickname=own.last, gender=own.gender) if own.last in nicknames else own for own in forms]
    surnames: dict[str, set[str]] = {}
    for last in {form.last for form in forms if form.last and not is_latin(form.last)}:
        surnames.setdefault(_sounds(last), set()).add(last)
    for i, form in enumerate(forms):
        if len(meant := glossed.get((form.first, form.last), ())) == 1:
            forms[i] = min(meant)
        elif is_latin(form.last) and not form.first and len(same := surnames.get(_sounds(form.last), ())) == 1:
            # «Lambert» alone, letter for letter the text's «Ламберт».
            forms[i] = form._replace(last=min(same))
    return forms
