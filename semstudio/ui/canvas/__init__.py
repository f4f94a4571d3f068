"""The drawing surface. It paints a figure and hands the mouse to a tool."""
