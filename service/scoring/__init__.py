"""Making models from fits, and scoring new rows against them."""
