"""How fits and models are stored. docs/formats.md describes it for other readers."""
