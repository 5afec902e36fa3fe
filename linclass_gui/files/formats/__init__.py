"""The saved run's format: one reader for each version, and a writer for the newest."""
