"""SoapUI projects."""
