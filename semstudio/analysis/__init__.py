"""What users call: `fit` and its result, and `compare`."""
