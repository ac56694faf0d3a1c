"""Builds the catalogue of provider facts by planning made-up changes. See schema/catalogue/README.md."""
