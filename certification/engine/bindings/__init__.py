"""All that tells SOAP from REST: writing a call and reading its answer, and the reverse."""
