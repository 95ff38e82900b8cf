"""XML Schema: its components, their shapes, and their validator."""
