"""Methods that leave whole rows out of the fit."""
