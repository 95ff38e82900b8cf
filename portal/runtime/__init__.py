"""Starts the portal's processes: a web server, a worker, beat, or all in one."""
