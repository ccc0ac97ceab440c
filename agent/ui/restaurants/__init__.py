"""The parts of the Restaurants page."""
