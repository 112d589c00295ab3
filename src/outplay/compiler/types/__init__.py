"""The types of values, how they are inferred, and how Python's objects are laid out in them."""
