"""What it cost: timing statistics and verdicts, as pure functions of numbers."""
