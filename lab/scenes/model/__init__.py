"""A model that was trained elsewhere, or in Compare, seen from the inside."""
