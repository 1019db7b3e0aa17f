"""Pronouns: candidates, features and decoding."""
