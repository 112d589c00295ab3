"""Counting move sequences."""
