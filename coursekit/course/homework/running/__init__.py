"""Running a notebook against a master, with a wall between the two.

    workers -> scoring -> judge -> kernel -> remote  |  runner
               hidden tests, keys and verdicts       |  the student's code, in a sandbox

Requests cross the wall as pickles. Replies come back as plain data, and are never trusted.
"""
