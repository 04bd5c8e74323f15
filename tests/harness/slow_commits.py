"""Holding up a worker's writer, so that other steps queue behind its batch."""

from contextlib import contextmanager


@contextmanager
def slow_commits(server, match, seconds):
    """Each step of this match takes that long to insert."""
    server.sql(f"""
        CREATE FUNCTION slow_insert() RETURNS trigger LANGUAGE plpgsql AS
            'BEGIN PERFORM pg_sleep({seconds}); RETURN NULL; END';
        CREATE TRIGGER slow_insert AFTER INSERT ON steps FOR EACH ROW
            WHEN (NEW.match_id = '{match["id"]}') EXECUTE FUNCTION slow_insert()""")
    try:
        yield
    finally:
        server.sql("DROP FUNCTION slow_insert CASCADE")
