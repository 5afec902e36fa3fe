"""What changes behind a window, and the threads that serve it. There are no widgets here."""
