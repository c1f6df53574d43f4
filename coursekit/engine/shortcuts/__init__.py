"""Faster routes to the same answers. Nothing here is needed to understand a method.

Each shortcut draws from exactly the distribution of the plain path that it replaces.
"""
