"""One run: its spec, its events, the worker process that makes them, and its record."""
