"""A job from its request to its stored results."""
