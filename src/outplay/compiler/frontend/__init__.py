"""Python's statements, expressions and built-in types, translated with their meaning kept."""
