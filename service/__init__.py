"""The REST service: routes, tables, storage, workers and the command line."""
