"""The one shape into which every corpus is read."""

from dataclasses import dataclass, field

from ...text.text import Extent


@dataclass(frozen=True)
class GoldName:
    start: int
    end: int
    person: str = ""
    """Equal for the mentions of one person; empty when the corpus does not say."""
    normal: str = ""


@dataclass
class Document:
    name: str
    text: str
    names: list[GoldName] = field(default_factory=list)
    unsure: list[Extent] = field(default_factory=list)
    """Stretches that may or may not be names: the tagger is not trained on them."""
    chains: list[list[Extent]] = field(default_factory=list)
    includes: list[list[int]] = field(default_factory=list)
