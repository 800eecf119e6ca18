"""Users' own files, in and out, in whatever format they come. See docs/input.md."""
