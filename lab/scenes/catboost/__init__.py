"""The scenes of the CatBoost page."""
