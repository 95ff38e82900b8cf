"""When a call may leave, and how a run pauses and goes on."""
