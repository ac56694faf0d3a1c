"""Pieces of HCL."""


def block(head, *lines):
    return head + " {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def s3_backend(key, bucket="b"):
    return f'terraform {{\n  backend "s3" {{\n    bucket = "{bucket}"\n    key = "{key}"\n  }}\n}}\n'
