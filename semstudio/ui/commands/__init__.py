"""What the menus, the toolbar and the shortcuts do, as lists of `Action` records."""
