"""Whether a machine is fit for work."""
