class Failure(Exception):
    """A command cannot go on. The message is the one line that its user sees."""
