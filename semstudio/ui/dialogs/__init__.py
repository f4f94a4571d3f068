"""Dialogs. Each only gathers the arguments of an edit."""
