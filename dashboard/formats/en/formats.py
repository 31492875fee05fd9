# Staff plan by weekday, and a month in letters cannot be taken for the day.
DATETIME_FORMAT = "D, M j, Y, g:i A"
DATE_FORMAT = "M j, Y"
TIME_FORMAT = "g:i A"
