"""The growth function for every number of points. Both growth/ and count/ build on it.

`rules` holds the proofs, and `search` finds their evidence.
"""
