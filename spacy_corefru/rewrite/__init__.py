"""Resolved text: pronouns replaced by what they stand for."""
