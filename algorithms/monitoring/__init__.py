"""Running a method along a grid of settings. A single fit is a grid of one point."""
