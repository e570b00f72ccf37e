"""Methods that give each row a membership in every cluster."""
