"""Edits: pure functions from a diagram to a `Change`. One that cannot be made raises ModelError."""
