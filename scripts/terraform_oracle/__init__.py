"""Compares `tfreach blast` with what Terraform really plans."""
