"""The studies that come with acotui."""
