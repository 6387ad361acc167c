"""The optional companion to the k-means and PCA lab."""


class UserError(Exception):
    """A problem that the user can fix. The command shows its message, not a traceback."""
