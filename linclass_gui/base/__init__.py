"""What every package shares: errors, numbers as text, and the settings."""
