"""What a reader does not read as words: Markdown, HTML, mentions, addresses, footnote marks, emoji and colour codes."""

import html
import re
from collections.abc import Callable, Iterator

from ..russian.morphology import analyse
from ..russian.word_lists import word_list
from .changes import Change

_EMOJI = (
    "\u2194-\u21ff\u231a-\u23ff\u24c2\u25a0-\u27bf\u2934\u2935\u2b00-\u2bff\u3030\u303d\u3297\u3299"
    "\U0001f000-\U0001faff\ufe0e\ufe0f\u20e3\u2139"
)
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹†‡™®"
_LABEL = r"(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,1000}"
_ADDRESS = r"(?:https?|ftp|tg)://(?:[^\s<>\[\]()«»\"*]|\([^\s()]{0,200}\))*[^\s<>\[\]()«»\"*.,;:!?…]"
_LINE_START = r"(?<![^\n\r])"
# Every pattern is bounded or cannot fail far from its start, so that time stays linear.
# In those that keep some words in view, the group `label` holds them.
_LINKS = [
    re.compile(pattern)
    for pattern in (
        # Markdown
        rf"!?\[(?P<label>{_LABEL})\]\((?:[^\s()]|\([^\s()]{{0,200}}\)){{0,4000}}(?: [\"'][^\n)]{{0,300}})?\)",
        r"\[(?P<label>[^\[\]\d][^\[\]]{0,200})\]\[[\w -]{0,40}\]",  # Markdown, by reference
        r"\[\[(?:[^\[\]|]{1,300}\|)?(?P<label>[^\[\]]{1,300})\]\]",  # Wiki
        r"\[[a-z#][^\s\[\]|]{0,500}\|(?P<label>[^\[\]]{1,500})\]",  # VK: [id7|Олег]
        r"[@*][a-z][\w.]{1,40} \((?P<label>[А-ЯЁ][^()\n]{0,100})\)",  # VK, as typed: @id7 (Олег)
        r"<https?://[^\s<>|]{1,2000}\|(?P<label>[^<>]{1,500})>",  # Slack
    )
]
_KINDS = {
    "comment": r"<!--(?:(?!<!--).)*?-->|<[!?][A-Za-z][^<>]*>",
    "code": r"<(?P<element>(?i:script|style))\b(?:(?!<(?P=element)).)*?</(?P=element)>",
    "footnote": (
        rf"[{_SUPERSCRIPTS}]+|⁽[{_SUPERSCRIPTS}]+⁾|<sup\b[^<>]*>(?:[\d\[\]*, ]|</?a\b[^<>]*>|&#9[13];){{1,30}}</sup>"
        r"|\[\d{1,4}(?:[,;–-] ?(?:с\. ?)?\d{1,4}){0,9}\]|\[\^\w{1,20}\]|\{\d{1,4}\}"
        r"|(?<=[а-яё]{3})\d{1,2}(?![\w-]|[.,]\d)"  # Copied from a PDF, the mark is a plain digit: «Орлову1».
    ),
    "address": rf"\({_ADDRESS}\)|<{_ADDRESS}>|{_ADDRESS}",
    "tag": r"</?(?P<name>[a-z][a-z\d:-]*|[A-Z][A-Z\d]*)(?:\s[^<>]*)?/?>",
    "forum_tag": r"\[/?(?i:[bius]|url|color|size|font|quote|spoiler|user)(?:=[^\[\]\n]*)?\]",
    "entity": r"&(?:amp;)*(?:[A-Za-z][A-Za-z\d]{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});",
    "colour": r"\x1b\[[\d;]*[A-Za-z]",
    "emoji": rf"(?:[\d#*]\ufe0f?\u20e3|[{_EMOJI}][\u200d\U000e0020-\U000e007f]*|(?<![a-z\d]):[a-z_]{{3,30}}:)+",
    "heading": rf"{_LINE_START}#{{1,6}}(?= )",
    "cited": rf"{_LINE_START}>(?: ?>)* ",
    # Four underscores or more are a line to sign on, and one inside a word is part of it.
    "emphasis": (
        r"(?<!\d)\*+|\*+(?![\d*])|~~|\|\||(?<![^\W_])`+|`+(?![^\W_])"
        r"|(?<!_)(?:__|(?<![^\W_])_{1,3}(?=[^\s_])|(?<=\S)_{1,3}(?!\w))(?!_)"
    ),
    "escape": r"\\(?=[-.!#+=(){}\[\]_*>])",
}
_MARKUP = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()), re.DOTALL)
# Trying the patterns only where one can start is many times faster than searching for them.
_MAY_START = re.compile(
    rf"[<\[{{&\x1b#>*~|`_\\@⁽!(:\dhft{_SUPERSCRIPTS}{_EMOJI}]"
    r"(?:(?<![!(:\dhft])|(?<=!)\[|(?<=[(hft])[a-z]{1,5}://|(?<=:)[a-z_]{3}|(?<=[а-яё]\d)|[\ufe0f\u20e3])"
)
_WORD_BEFORE = re.compile(r"(\w+)[*_ \u00a0]*\Z")
_WORD_AFTER = re.compile(r"[*_\[ \u00a0]*(\w+)")
_NEARBY = 40


def hidden_markup(text: str, start: int = 0, end: int | None = None) -> Iterator[Change]:
    """The changes that leave only what a reader sees as words and punctuation."""
    end = len(text) if end is None else end
    while found := _MAY_START.search(text, start, end):
        at = found.start()
        if link := next(filter(None, (pattern.match(text, at, end) for pattern in _LINKS)), None):
            yield from _label_only(link)
            start = link.end()
        elif markup := _MARKUP.match(text, at, end):
            yield Change(at, markup.end(), _READ_AS.get(markup.lastgroup or "", _as_nothing)(markup))
            start = markup.end()
        else:
            start = at + 1


def _label_only(link: re.Match[str]) -> Iterator[Change]:
    start, end = link.span("label")
    if link["label"].strip("[]\\").isdigit():
        yield Change(*link.span())  # A footnote mark that links to its note.
        return
    yield Change(link.start(), start, _as_nothing(link))
    yield from hidden_markup(link.string, start, end)
    yield Change(end, link.end())


def _as_nothing(markup: re.Match[str]) -> str:
    """Markup may be all that parts two words, «<b>Олег</b><b>Рогов</b>», or stand inside one, «**О**лег»."""
    text = markup.string
    before, after = text[markup.start() - 1 : markup.start()], text[markup.end() : markup.end() + 1]
    return " " if before.islower() and after.isupper() else ""


def _as_tag(tag: re.Match[str]) -> str:
    return "\n" if tag["name"].lower() in word_list("html_tags", "block") else _as_nothing(tag)


def _as_entity(entity: re.Match[str]) -> str:
    return html.unescape(re.sub("^&(?:amp;)+(?=.)", "&", entity[0]))


def _as_emoji(emoji: re.Match[str]) -> str:
    """An emoji often does a full stop's work: «Поздравляем Олю🎉 Сегодня она...». But not in «Пас отдал ⚽Игнат»."""
    text, (start, end) = emoji.string, emoji.span()
    before, after = (
        _WORD_BEFORE.search(text[max(start - _NEARBY, 0) : start]),
        _WORD_AFTER.match(text, end, end + _NEARBY),
    )
    if before and after and after[1].istitle():
        following = analyse(after[1])
        opens_a_name = text[start - 1].isspace() and not text[end].isspace()
        common = following.may_be("known") and not any(map(following.may_be, ("Name", "Surn", "Geox", "Orgn")))
        nominal = following.chance("NOUN") + following.chance("ADJF") > 0.5
        if (common and not nominal) or (not opens_a_name and (common or before[1].istitle())):
            return ". "
    return " " if text[start - 1 : start].isalnum() and text[end : end + 1].isalnum() else ""


def _as_cited(mark: re.Match[str]) -> str:
    """A cited paragraph is someone's words, as a turn of dialogue is. A line that only wraps one needs no new dash."""
    before = mark.string[max(mark.start() - 3, 0) : mark.start()]
    wraps = re.search(r"[\w,](?:\r\n|\n|\r)\Z", before)
    return "" if wraps else "— "


_READ_AS: dict[str, Callable[[re.Match[str]], str]] = {
    "tag": _as_tag,
    "entity": _as_entity,
    "emoji": _as_emoji,
    "cited": _as_cited,
}
