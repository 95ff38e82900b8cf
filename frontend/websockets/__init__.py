"""The sockets that keep open pages up to date."""
