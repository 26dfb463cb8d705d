"""Work that outlasts a visit: the saved file, and the tables that a server offers to everyone."""
