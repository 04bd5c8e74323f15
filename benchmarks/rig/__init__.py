"""What the server benchmarks share. They start their own Postgres and servers, on loopback."""
