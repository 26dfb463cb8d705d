"""The scenes of the GBM page."""
