"""Booking, moving and cancelling meetings. It adds tools to `chat`, and asks `dining` for a place to have lunch."""
