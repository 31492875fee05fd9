DATETIME_FORMAT = "D, d/m/Y, H:i"
DATE_FORMAT = "d/m/Y"
