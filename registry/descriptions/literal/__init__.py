"""Messages as text: templates, XPath and JSONPath."""
