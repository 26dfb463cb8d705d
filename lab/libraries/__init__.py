"""The real libraries, trained with our settings. Each is imported only when it is used."""
