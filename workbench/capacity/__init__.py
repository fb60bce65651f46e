"""How much a hypothesis class can express, with proofs. Each part uses only those listed before it.

statements, evidence, counts  what the rules conclude, labellings as bits, and Sauer's sum
reasons           rules whose words are the same at every use
race              runs the searches from below and from above side by side
margins           a formula as a signed number, for pictures and for searches in floating point
reading/          a class's formula in the forms that the rules need
figures/          pictures of labelled points
labellings/       the labellings of given points
lines/            a class along a line of inputs
sizes/            formulas and statements for every size at once
arguments         the words of arguments that serve both one size and every size
rules/            the rules that several measures share
measure/          brackets, claims, sweeps and output, for any measure
vc/               the VC dimension
premises          carries a bound from one measure to another
growth_formulas/  the growth function for every number of points
rivals/           how slowly examples rule hypotheses out, for teaching/ and littlestone/
count/, growth/, littlestone/, teaching/, rademacher/  the other measures, one each
abstract/         statements about arbitrary classes
migrations        opens older certificates
"""
