"""Integer arithmetic and conditions as data. This package knows no games."""
