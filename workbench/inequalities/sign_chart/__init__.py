"""The values of one unknown at which a comparison holds.

regions   the answer: the pieces on which it holds, and any gaps where nothing is known
search    finds them, by joining `cells` of one sign; `touching` is for sides that do not cross
checking  confirms a claimed answer without the search
"""
