"""Reading a restaurant wish without a language model."""
