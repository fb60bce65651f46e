"""Random variables as typed mathematics.

model, laws            what is declared and assumed: variables, families, independence, facts
declarations, reading  the same as it is typed
assumptions            those that would change the question unseen, or make anything follow
faults                 how a fault in them reaches the user
averaging              exact expectations under named laws, with `integrals` and `folding`
simulating             estimates of them
forms                  trees from templates of our own
statement              what a proof concludes: this formula holds almost surely, in this model
moments                which expectations exist
abstraction            P(..), E(..) and the like as plain numbers, for the inequality prover
rules/                 the few steps from which Markov, Chebyshev and Hoeffding are proved
search/                finds the standard arguments
worlds, refuting       finite distributions, and the search for one that breaks a statement
deciding               from a typed statement to a proof, a counter-model or neither
wording, result        that outcome as a page
scripts/               checks a proof that someone has written out
"""
