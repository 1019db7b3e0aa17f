"""Raw posts of Telegram's news channels."""

import json
from pathlib import Path

from .document import Document


def read_telegram(root: Path, channel: str) -> Document:
    """All the posts of a channel, with a blank line between them."""
    posts = json.loads((root / "raw" / f"{channel}_messages.json").read_text("utf-8"))
    return Document(channel, "\n\n".join(post["text"] for post in posts if post["text"]))
