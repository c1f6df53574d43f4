"""Canvas, Moodle and Gradescope: their rosters coming in, and grades and feedback going out."""
