"""Person names: parsing into parts, joint normalisation, pair features and clustering."""
