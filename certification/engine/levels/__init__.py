"""Checks of a contract: a service's behaviour, speed and availability."""
