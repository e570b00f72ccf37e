"""Methods that leave single cells out of the fit."""
