"""The document, its history, and the worker that turns each change into a frame."""
