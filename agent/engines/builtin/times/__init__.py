"""Reading days, hours and lengths from English text, and what the writer means by them."""
