"""A whole class: an exercise for each student, their marks, and their programs."""
