"""Methods that group the rows and the columns at once."""
