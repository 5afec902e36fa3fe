"""Two derivations, each as a picture with handles to drag and its arithmetic below."""
