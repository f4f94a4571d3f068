"""The Data page. It is imported on first use, so its modules may import NumPy and pandas."""
