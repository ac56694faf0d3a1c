"""What stops an export, or one workspace of it."""


class ExportError(Exception):
    """Something that the user has to mend."""
