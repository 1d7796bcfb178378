"""The app: layout and keys."""
