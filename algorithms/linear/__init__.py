"""Linear models, and the ways to find their coefficients."""
