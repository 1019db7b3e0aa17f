"""What a `Doc` stores: a layer of typed records for each component, and the clusters derived from them all."""
