"""`gunicorn wsgi:app`, run from this folder, is a whole node: it reads gunicorn.conf.py."""

from parlor.app import create_app

app = create_app()
