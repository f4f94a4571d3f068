"""The window: the open document, its actions, the canvas and the panels."""
