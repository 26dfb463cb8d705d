"""What scenes are made of: marks, the reel, controls, and pictures that several share."""
