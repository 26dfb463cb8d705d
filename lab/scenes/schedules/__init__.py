"""The scenes of the schedules page."""
