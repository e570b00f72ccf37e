"""Everything that is kept, in SQL. Functions take a connection; the caller owns the transaction."""
