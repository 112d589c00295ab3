"""Functions for `differential` to compile. Many are odd on purpose, against the linter's advice."""
