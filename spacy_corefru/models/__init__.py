"""The networks, the weight file format and the bundled weights."""
