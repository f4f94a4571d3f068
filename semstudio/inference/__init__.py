"""What follows from the estimates: standard errors, tests, fit measures, effects, scores."""
