"""From the gold of a reference Doc to what a model is to learn, and the losses."""
