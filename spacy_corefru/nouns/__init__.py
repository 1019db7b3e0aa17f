"""Chains of noun phrases: heads, their pair features, clustering and the edges of mentions."""
