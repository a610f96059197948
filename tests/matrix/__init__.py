"""Faulty implementations that the cases must catch, and correct ones that they must not blame."""
