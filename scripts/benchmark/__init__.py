"""Measures tfreach against its speed targets."""
