"""The pipeline components, and the annotations that they write to a `Doc`."""

from .extensions import register_extensions

# Here rather than in the factories, so that an unpickled pipeline has the attributes too.
register_extensions()
