"""Small instances drawn by tools/draw_samples.py."""
