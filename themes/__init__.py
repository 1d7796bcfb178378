"""Colour themes and the app's style sheet."""
