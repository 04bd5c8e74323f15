"""A match from lobby to replay, as pure functions. No Flask and no SQL."""
