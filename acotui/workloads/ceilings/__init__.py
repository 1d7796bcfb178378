"""The probes that measure what a device can do at best."""
