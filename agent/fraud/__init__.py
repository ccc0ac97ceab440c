"""Warns of mail whose sender may not be who they seem."""
