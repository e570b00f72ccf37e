"""The HTTP routes, a module to a resource."""
