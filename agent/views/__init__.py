"""What the pages may ask of an assistant: a small class for each page or topic. None of it draws anything."""
