"""The operations of an OpenAPI document over HTTP."""
