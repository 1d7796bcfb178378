"""Workers on other machines: one connection to each, with a relay at its far end."""
