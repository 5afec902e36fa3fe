"""The window's pictures as files: for slides, as animations and on web pages."""
