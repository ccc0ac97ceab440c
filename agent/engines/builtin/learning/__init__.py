"""Reading the owner's feedback, edits and typed preferences."""
