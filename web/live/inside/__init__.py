"""Modules that run inside Pyodide, where they lie at the top level."""
