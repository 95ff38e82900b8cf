"""Backup, restore and the rotation of the secret key: work on the whole database."""
