"""The panels round the canvas, a file each."""
