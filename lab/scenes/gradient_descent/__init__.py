"""The scenes of the gradient descent page."""
