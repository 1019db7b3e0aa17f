"""Readers of the public corpora, each giving `Document` records."""
