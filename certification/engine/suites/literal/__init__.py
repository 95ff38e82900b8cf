"""Cases that spell out their messages, as those from SoapUI do."""
