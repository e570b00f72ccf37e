"""The shapes of requests and replies.

Some are the library's own dataclasses. A test of openapi.yaml notices any change to those.
"""
