"""WSDL 1.1: operations, and how SOAP bindings lay out their messages."""
