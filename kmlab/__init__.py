"""The optional companion to the k-means and PCA lab."""

import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# The course's files are inside an installed package, and beside it in a checkout.
ROOT = PACKAGE / "_course" if (PACKAGE / "_course").is_dir() else PACKAGE.parent
# So `solution`, `coach` and `extensions` are the course's own, whatever folder the user is in.
sys.path.insert(0, str(ROOT))


class UserError(Exception):
    """A problem that the user can fix. The command shows its message, not a traceback."""
