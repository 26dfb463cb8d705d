"""The scenes of the schedules page."""

BOOSTS = (0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0)  # times a rate
