"""Boltzmann machines and deep belief networks. Chapters 11 to 14."""
