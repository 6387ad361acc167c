"""Complete, right solutions in very different styles. Each must pass all 28 tests."""
