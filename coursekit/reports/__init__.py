"""The words and pictures of results, apart from the mathematics.

A function here that takes a result reads only its public attributes. It is typed `Any`, because
the result's own module imports this one.
"""
