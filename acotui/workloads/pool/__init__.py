"""What the strong solvers share: a pool of good tours, which teams improve by patches."""
