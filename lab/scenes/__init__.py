"""From the records of a run to a Scene: plain data that the player can draw."""
