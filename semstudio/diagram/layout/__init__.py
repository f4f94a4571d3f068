"""Chooses positions, error places and bends, so that a diagram reads well untouched."""
