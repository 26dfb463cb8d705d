"""The tree diagram and its drill-down, shared by the boosting pages."""
