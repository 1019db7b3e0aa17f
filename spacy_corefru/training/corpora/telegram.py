"""Raw posts of Telegram's news channels."""

import json
from pathlib import Path

from .document import Document

_BETWEEN_POSTS = "\n\f\n"


def read_telegram(root: Path, channel: str) -> Document:
    """All the posts of a channel, each on a new page."""
    posts = json.loads((root / "raw" / f"{channel}_messages.json").read_text("utf-8"))
    return Document(channel, _BETWEEN_POSTS.join(post["text"] for post in posts if post["text"]))


def posts_of(channels: list[Document]) -> list[Document]:
    """A document for each post. Channels repeat each other, and a copy is left out."""
    texts = dict.fromkeys(post for channel in channels for post in channel.text.split(_BETWEEN_POSTS))
    return [Document(f"post {number}", text) for number, text in enumerate(texts)]
