"""Device code, written once in the dialect of portable.h."""
