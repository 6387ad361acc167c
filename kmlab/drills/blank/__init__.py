"""The tests of a blank-page drill. They are copied into its folder, and run without kmlab."""
