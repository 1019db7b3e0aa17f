"""The structure of speech: what is quoted, with the labels, author's words and vocatives that go with it."""
