"""Exact numbers, enclosures and signs of terms. It knows no topic.

terms        builds trees in the arrangement that a textbook uses
numbers/     the exact value of a term at one point, and the zero test
intervals/   its values over a whole interval
signs        the signs that it may have, given domains and facts. The prover builds on this
calculus     identities, derivatives, roots and limits, by sympy
boundary     where sympy's exceptions stop
floats       evaluates over numpy arrays, for searches and pictures only
"""
