"""From any frame to a Table: column roles, ids, scales and the canonical order."""
