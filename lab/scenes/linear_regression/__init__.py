"""The scenes of the linear regression page."""
