"""Records and tables, as text and back."""
