"""The catalogue of bounds, and the questions that can be asked of one.

A question   catalogue (with entries/), naming, givens, problem
Its answer   solution, which uses ranges, search and reading; then scaling and curves
Its proof    derivation (with proofs/) and theorems; rules and certifying for the number
Its page     wording/, figure; quantities writes an interval, and majority a vote's error
"""
