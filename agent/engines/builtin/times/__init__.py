"""Reading the days, clock times and lengths that are plainly stated. Anything else is left to the owner."""
