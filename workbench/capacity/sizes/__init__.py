"""Statements for every size at once, such as d + 1 for half-spaces in d dimensions.

ranges        index ranges, how many members they have, and small tools for building formulas
logic         formulas with symbolic sizes, as one query for the solver. It is built from `values`,
              knows the `facts`, and cuts sums at guessed `places`
statement     `ForEverySize`, and what its rules share
reading       the logical shape of a class whose sizes are names
definitions   the values that evidence gives to such a class's inputs and parameters
features      such a formula as a sum of weights times features
independence  whether independent functions each have a free weight
comparing     which of two formulas is the larger, and the least sizes that meet a condition
shortlist     keeps the best of the bounds that a search offers

A measure supplies rules that conclude `ForEverySize`, and measure/ does the rest.
"""
