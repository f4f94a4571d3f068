"""Plots, on pyqtgraph, which is slow to import and so loads with the first of them."""
