"""Where every shape, arrow and label of a diagram lies, worked out without Qt."""
