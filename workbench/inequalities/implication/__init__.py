"""Whether a formula follows from some facts by elementary algebra. `prover` is the way in.

It tries `algebra.signs` on the formula as it stands, then on its normal form, and then the solver.

facts       what facts say on their face
meaning     where a formula has a value
ratios      exact ratios of polynomials, and clauses about their signs
reading     trees as ratios, and formulas as clauses
algebra     a term as such a ratio, in atoms such as m, ln 2 and ln(1 - eps)
knowledge   what is known of the atoms, and the signs that follow
views       the forms that one comparison takes when logs are taken and roots squared
refinement  true facts about ln and whole numbers, for the solver
asking      puts clauses to the solver, a few more at a time
prover      puts these together. It is trusted: the rules of `proving` rest on it
"""
