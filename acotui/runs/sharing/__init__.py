"""One run of all pairs on several devices, each of which solves a share of the sources."""
