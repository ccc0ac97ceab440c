"""Who writes to the owner: the people they know, those who only pretend to be, and senders of bulk mail."""
