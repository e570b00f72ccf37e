"""A frozen model: its file format, its alerts and its drift."""
