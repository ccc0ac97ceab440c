"""Finding requests, promises, deadlines and signs of fraud in a mail's sentences."""
