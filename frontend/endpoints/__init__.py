"""What the portal hosts for outsiders: mocks, adapters and proxies."""
