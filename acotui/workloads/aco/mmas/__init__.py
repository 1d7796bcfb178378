"""MAX-MIN Ant System, with ants that rework a part of a good tour."""
