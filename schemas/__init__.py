"""The shapes of requests and replies.

Some repeat a dataclass of the library. They are the published contract, which must not follow a
change to that class unnoticed.
"""
