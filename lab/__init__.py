"""What the pages share: data, scenes, the player and controls."""
