"""One module per file format: bytes to model and back."""
