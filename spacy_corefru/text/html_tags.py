"""What is known of HTML elements, both in a page and in a text that has a few of them."""

BLOCK_TAGS = frozenset(
    """address article aside blockquote br button caption center dd details div dl dt figcaption figure footer form h1
    h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary table td th title tr ul""".split()
)
"""Those that stand on lines of their own."""
