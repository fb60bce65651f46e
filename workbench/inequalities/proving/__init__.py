"""Proving an inequality as a student would, or refuting it with numbers.

rules/    the steps that a proof may take. They are trusted, and import nothing of the search
search/   finds a proof, or a counterexample
deciding  `prove`, which runs both searches: the way in for the rest of the workbench
reading   a statement as it was typed, and what each of its names is taken to be
verdicts  the three outcomes, and what the results of every kind of `prove` share
wording   a proof or a counterexample, as a student reads it
"""
