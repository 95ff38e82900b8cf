"""The BPEL interpreter."""
