"""What is solved: instances, their readers and generators, and exact checks on the host."""

DEFAULT_INPUT = "ant"
