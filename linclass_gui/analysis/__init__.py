"""What can be found out about points and runs, beyond their accuracy."""
