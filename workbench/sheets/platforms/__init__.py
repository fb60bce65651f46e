"""A sheet as a quiz for a learning platform.

tasks     what a platform can mark by itself, and what needs a box to write in
text      blocks as the HTML that a platform shows
elements  XML, for the next two
moodle    Moodle XML
canvas    QTI 1.2, as Canvas reads it
"""
