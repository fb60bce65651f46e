"""The VC dimension of a class.

rules/      each method with its check, its words and its test instances
search/     proposes rules; nothing in it is trusted
dimension   runs the searches, and `repeating` makes their evidence the same on every run
own_proof   checks a user's construction, which `proof_text` reads and `trial` tries at one size
examples    the argument from dependent features, worked out on actual points
wording, construction_words, command  the answer, and the measure that gives it
"""
