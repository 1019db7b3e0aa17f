"""The measures that the published figures use."""
