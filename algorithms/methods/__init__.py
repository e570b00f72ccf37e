"""A folder for each family of methods. No family imports another."""
