"""Users' files and text, on the way in and on the way out."""
