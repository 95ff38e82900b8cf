"""Reads credentials, puts them on requests, and keeps them out of reports."""
