"""Service levels in WSLA, WS-Agreement and native YAML."""
