"""The scenes of the compare page."""
