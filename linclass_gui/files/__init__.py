"""What users save, open and export."""
