"""What a translation relied on, so that its code is used again only while that holds."""
