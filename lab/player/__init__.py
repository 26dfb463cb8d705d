"""The one browser component, and the Python that feeds it."""
