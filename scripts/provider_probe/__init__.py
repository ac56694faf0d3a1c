"""Builds the catalogue of provider facts by planning made-up changes. See docs/catalogue.md."""
