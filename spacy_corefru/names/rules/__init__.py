"""The published grammar finder: context rules list a text's names, with no weights."""
