"""Ways with the database and the data folder that all apps share."""
