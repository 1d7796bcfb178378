"""The published ladder: eight ways to build tours, and five to update trails."""
