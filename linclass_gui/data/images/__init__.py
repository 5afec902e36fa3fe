"""Images as points: each pixel is a feature, and stays one byte in memory."""
