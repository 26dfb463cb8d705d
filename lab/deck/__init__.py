"""Scenes collected as they were set up, to present in order or to take away as one file."""
