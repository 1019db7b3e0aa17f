"""Metrics, and the scores that `spacy train` and `spacy evaluate` report."""
