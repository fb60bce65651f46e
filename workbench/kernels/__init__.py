"""Kernels, feature maps and margins: the commands `kernel` and `margin`.

A kernel K(x, z) is a dot product of features, φ(x)·φ(z). Equally, it is symmetric and each of its
Gram matrices, G[i][j] = K(x_i, x_j), has c·G·c >= 0 for every c.

space        what x, z and the parameters range over, and a term's value there
symbolic     terms in sympy, and what follows from the facts about them
arbitrary    kernels and functions that have a name but no formula
building     products and powers of terms
gram, floats a kernel's matrix on given points, exactly and in floating point
statements   what the rules prove
rules/       the checks: known kernels, the closure rules, counterexamples, counts and margins
search/      what finds their evidence
deciding, machine   a whole answer to `kernel`, and to `margin`
spelling, reading, wording/, figures, kernel_command, margin_command   from typing to page
"""
