"""The HTTP application: its gate, its errors and its routes."""
