"""Results as neutral tables, which the panels, the shell and the clipboard share."""
