"""The page behind `outplay serve`. Nothing here is public, the routes included."""
