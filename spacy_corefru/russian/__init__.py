"""Russian words: spelling, cached analyses, name paradigms and word lists. Knows nothing of `Doc`."""
