"""Sample statistics, implied moments and their derivatives, and the optimizer."""
