"""Why a model gave its answers, as pictures of named models and a table. See `script.py`."""
