"""Postgres: the only truth, and the only coordination between workers."""
