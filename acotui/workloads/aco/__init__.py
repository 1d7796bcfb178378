"""Ant System for the travelling salesman."""
