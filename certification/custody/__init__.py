"""What becomes of an organisation's data: its export, its deletion, and retention."""
