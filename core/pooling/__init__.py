"""Pooled review, as in RATS: a person hears the spans where most systems contradict the reference."""
