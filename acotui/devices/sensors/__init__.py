"""Load, memory, temperature, power, clocks and throttling, polled while a device works."""
