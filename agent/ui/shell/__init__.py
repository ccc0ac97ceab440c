"""What surrounds every page: the session, the login, the heading and the look."""
