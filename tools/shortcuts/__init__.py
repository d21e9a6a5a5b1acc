"""Each step around a library, measured with and without. Both ways run in turn, and meet the same noise."""
