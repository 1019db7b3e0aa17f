"""The `corefru` command."""
