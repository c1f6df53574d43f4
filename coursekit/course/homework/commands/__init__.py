"""The commands for homework. Each imports its tools when it runs, so that `--help` is quick."""

from coursekit.course.homework.commands.notebooks import assign, grade, gradescope
from coursekit.course.homework.commands.term import (
    adjust,
    adopt,
    due,
    export,
    roster,
    student,
    withdraw,
)

COMMANDS = (assign, grade, roster, due, adjust, student, withdraw, export, gradescope, adopt)
