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


@dataclass(frozen=True)
class NamePart:
    """A word of a name. What the corpus does not say is empty."""

    start: int
    end: int
    role: str
    gender: str = ""


@dataclass(frozen=True)
class GoldSpeech:
    """Spoken words. Persons are given as in `GoldName`, and need not have a name."""

    start: int
    end: int
    speakers: tuple[str, ...]
    addressees: tuple[str, ...] = ()


@dataclass
class Document:
    name: str
    text: str
    names: list[GoldName] = field(default_factory=list)
    unsure: list[Extent] = field(default_factory=list)
    """Stretches that may or may not be names: the tagger is not trained on them."""
    chains: list[list[Extent]] = field(default_factory=list)
    includes: list[list[int]] = field(default_factory=list)
    speeches: list[GoldSpeech] = field(default_factory=list)
    """An outer one comes before those inside it."""
    references: list[GoldName] = field(default_factory=list)
    """Some of the titles and pronouns that stand for a person. Those of no person stand for none of them."""
    parts: list[NamePart] = field(default_factory=list)
