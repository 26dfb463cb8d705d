"""The libraries' saved files, as our trees. Reading them needs none of the libraries."""
