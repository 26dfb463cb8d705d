"""The scenes of the XGBoost page."""
