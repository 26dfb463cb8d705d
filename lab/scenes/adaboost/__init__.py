"""The scenes of the AdaBoost page."""
