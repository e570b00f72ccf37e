"""Tables on their way in and out, held as Arrow tables."""
