"""What comparisons, sweeps and tunings have found."""
