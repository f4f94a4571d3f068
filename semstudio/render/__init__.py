"""Paints a diagram with its estimates, for the screen and for files."""
