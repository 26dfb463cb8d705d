"""The scenes of the LightGBM page."""
