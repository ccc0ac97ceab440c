"""The parts of the Approvals page."""
