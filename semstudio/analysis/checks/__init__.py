"""What the Checks panel says of a drawn model, with repairs."""
