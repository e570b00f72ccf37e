"""The `trimwatch` command."""
