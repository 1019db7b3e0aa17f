"""The main characters of a long text, who go by one word: «Пьер» is «Пьер Безухов»."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..names.record import Form, Mention
from .comparison import PARTS, contradicts, is_initial, keys
from .pair_features import Variant

FEWEST_MENTIONS = 20
"""The fewest mentions of a main character."""
SCENE = 2000
"""In words. Full names count once a scene, or one family's story would decide for the whole book."""
FEWEST_SCENES, FEWEST_FOR_SURNAME = 3, 6
"""A surname belongs to a whole family, so it takes more to give it to one member."""
MARGIN = 3
"""In how many times more scenes than any rival the person must be named in full."""
NEAR = 400


def is_main_character(variant: Variant) -> bool:
    """Whether it is one word that the text uses often."""
    return len(variant.mentions) >= FEWEST_MENTIONS and sum(map(bool, variant.form[:3])) == 1


def has_word(full: Form, lone: Form) -> bool:
    """Whether the fuller name has the lone one in the same shape."""
    return all(mine == theirs for mine, theirs in zip(lone[:3], full, strict=False) if mine)


def join_main_characters(
    mentions: Sequence[Mention], forms: Sequence[Form], clusters: list[list[int]]
) -> list[list[int]]:
    """Give a frequent lone word to the one person whom the text keeps naming in full with it, close by.

    A novel has a «Пьер Бомарше» in some footnote, so the pair scores and the search nearby leave «Пьер» to no one.
    """
    characters = [
        i for i, members in enumerate(clusters) if len(members) >= FEWEST_MENTIONS and _one_word(forms, members)
    ]
    if not characters:
        return clusters
    full_names: dict[tuple[int, str], list[tuple[int, int]]] = defaultdict(list)
    for person, members in enumerate(clusters):
        for i in (i for i in members if forms[i].first and forms[i].last):
            for key in _keys(forms[i]):
                full_names[key].append((person, i))
    joined = [list(members) for members in clusters]
    for character in characters:
        own = {forms[i] for i in clusters[character]}
        named = {entry for form in own for key in _keys(form) for entry in full_names.get(key, ())}
        fitting = [(person, i) for person, i in sorted(named) if not any(contradicts(forms[i], form) for form in own)]
        places = [mentions[i].start for i in clusters[character]]
        scenes = {(person, mentions[i].start // SCENE) for person, i in fitting if _is_near(mentions[i].start, places)}
        (best, most), (_, rival), *_ = [*Counter(person for person, _ in sorted(scenes)).most_common(2), (0, 0), (0, 0)]
        fewest = FEWEST_FOR_SURNAME if min(own).last else FEWEST_SCENES
        if most >= fewest and most >= MARGIN * rival:
            theirs = {forms[i] for i in joined[best]}
            if not any(contradicts(one, other) for one in own for other in theirs):
                joined[best] += joined[character]
                joined[character] = []
    return sorted(sorted(members) for members in joined if members)


def _one_word(forms: Sequence[Form], members: list[int]) -> bool:
    return {tuple(map(bool, forms[i][:3])) for i in members} in ({(True, False, False)}, {(False, False, True)})


def _keys(form: Form) -> set[tuple[int, str]]:
    """«Орлов-Денисов» is not called «Денисов», so a compound has none."""
    words = {part: keys(form[part], PARTS[part]) for part in (0, 2) if form[part] and not is_initial(form[part])}
    return {(part, key) for part, own in words.items() if len(own) == 1 for key in own[0]}


def _is_near(place: int, others: list[int]) -> bool:
    i = bisect_left(others, place - NEAR)
    return i < len(others) and others[i] <= place + NEAR
