"""acotui"""
