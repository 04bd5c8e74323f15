"""A referee for turn-based tabletop games, behind a REST API."""
