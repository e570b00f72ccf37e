"""`trimwatch run`: a thin client of the HTTP API."""
