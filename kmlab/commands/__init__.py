"""One module for each subcommand. They never import each other."""
