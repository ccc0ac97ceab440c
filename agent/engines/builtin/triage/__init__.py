"""Sorting mail with a small fitted classifier, under the owner's rules and corrections."""
