"""spaCy components that find persons in Russian text, normalise their names and resolve pronouns."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .components.extensions import register_extensions
    from .components.pipeline import collect_people, load
    from .document.person import Person
    from .document.quote import Quote
    from .formats.writers.notebook import show
    from .formats.writers.people import write_people
    from .models.defaults import accurate_model
    from .models.weights import WeightsError
    from .names.record import PersonName
    from .names.strings import inflect_name, parse_name
    from .persons.collection import CollectedPerson, Collection
    from .persons.strings import same_person
    from .rewrite.resolved import resolve

_HOMES = {
    "register_extensions": "components.extensions",
    "load": "components.pipeline",
    "collect_people": "components.pipeline",
    "write_people": "formats.writers.people",
    "Collection": "persons.collection",
    "CollectedPerson": "persons.collection",
    "accurate_model": "models.defaults",
    "Person": "document.person",
    "Quote": "document.quote",
    "resolve": "rewrite.resolved",
    "show": "formats.writers.notebook",
    "WeightsError": "models.weights",
    "PersonName": "names.record",
    "inflect_name": "names.strings",
    "parse_name": "names.strings",
    "same_person": "persons.strings",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    """Import on first use: every spaCy pipeline on the machine imports this package."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
