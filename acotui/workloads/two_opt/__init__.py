"""2-opt: random-restart, best-improvement hill climbing."""
