"""All the owner's mail as one collection: received, sent and imported."""
