"""What `acotui check` has a device do."""
