"""HTTP: flask-smorest blueprints, schemas, problems, and the routes built from each plugin."""
