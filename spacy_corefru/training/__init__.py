"""Corpora, fitting and metrics. Prediction never imports this package."""
