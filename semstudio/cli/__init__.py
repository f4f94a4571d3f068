"""The shell commands. Qt is imported only by those that draw."""
