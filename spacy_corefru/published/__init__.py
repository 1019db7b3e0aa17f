"""The published methods, as components beside the defaults: the rule finder, the literal clustering, the forest."""
