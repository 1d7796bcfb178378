"""What takes more than one run."""
