"""Compares `tfreach blast`, `cycles` and `preview` with what Terraform really plans."""
