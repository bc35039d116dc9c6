"""Evaluates a condition for many moves, or many cells, at once: each is a lane, and the answer is a bit mask.

This is SPMD compilation as in ispc (Pharr and Mark, 2012). What is the same in every lane is uniform, and runs as
ordinary code with its own branches and loops. What varies between lanes is mostly known at compile time.
"""
