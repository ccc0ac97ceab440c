"""Signing in with Google or Microsoft. The result is an access token for the usual IMAP, SMTP and calendar code."""
