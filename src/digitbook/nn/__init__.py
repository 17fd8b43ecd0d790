"""Layers, losses and networks. Chapters 3, 4 and 6 to 8."""
