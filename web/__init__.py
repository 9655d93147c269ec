"""The builder of the web edition: `python run.py site`. It is no part of the helper's wheel."""
