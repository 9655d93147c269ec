"""The maintainers' tools: refresh the notebooks, and keep their translations in step."""
