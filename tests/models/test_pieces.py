"""Cutting a text into windows, with a stand-in tokenizer that needs no extra."""

import random
import re
from types import SimpleNamespace

import pytest
from support import NEWS

from spacy_corefru.models.transformer.pieces import SEPARATOR, START, WINDOW, find_windows
from spacy_corefru.text.text import Text


class Syllables:
    """A piece is up to three characters. Like the real one, it drops some characters."""

    def __init__(self):
        self.pieces = ["<s>", "", "</s>"]

    def encode(self, text, add_special_tokens):
        found = list(re.finditer(r"[^\s§]{1,3}", text))
        self.pieces += [own[0] for own in found]
        ids = list(range(len(self.pieces) - len(found), len(self.pieces)))
        return SimpleNamespace(ids=ids, offsets=[own.span() for own in found])

    def read(self, text):
        return [[self.pieces[i] for i in window.ids] for window in find_windows(Text(text), self)]


@pytest.mark.parametrize("context", [0, 64])
def test_each_word_is_in_one_window_with_its_own_pieces(context):
    rng = random.Random(0)
    words = [*NEWS.split(), "\n", "§", "\n§\n", "я" * 300, "!" * 50, "😀"]
    for length in (0, 1, 5, 200, 400, 3000):
        text, tokenizer = Text(" ".join(rng.choices(words, k=length))), Syllables()
        windows = find_windows(text, tokenizer, context)
        assert [i for window in windows for i in range(len(text))[window.words]] == list(range(len(text)))
        for ids, own, first, last in windows:
            assert (ids[0], ids[-1]) == (START, SEPARATOR) and len(ids) <= WINDOW + 2
            assert first.min() > 0 and last.max() < len(ids) - 1
            for word, start, end in zip(text.words[own], first, last, strict=True):
                pieces = "".join(tokenizer.pieces[i] for i in ids[start : end + 1])
                assert not word.key.isalpha() or word.key[:20] in pieces.lower()


def test_windows_end_with_sentences_and_see_the_ones_before():
    text = Text("Олег долго ждал Анну у ворот. " * 100)
    windows = find_windows(text, Syllables(), 64)
    assert len(windows) > 1 and all(text.key(window.words.stop - 1) == "." for window in windows)
    assert windows[0].first[0] == 1 and all(50 < window.first[0] <= 65 for window in windows[1:])


def test_a_text_with_no_sentence_end_is_cut_too():
    assert len(find_windows(Text("слово " * 1000), Syllables())) == 4


def test_the_ways_to_type_a_text_give_the_same_pieces():
    typed = '**Пётр**  сказал:\u00a0"Ива\u0301нов - здесь..."\r\n\r\nОн ушёл.'
    assert Syllables().read(typed) == Syllables().read("Петр сказал: «Иванов — здесь…»\nОн ушел.")
