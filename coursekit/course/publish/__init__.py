"""Turning a course folder into a website with slides.

`site.build` is the way in. It runs the notebooks (`execute`), renders the book (`book`) and the
decks (`slides`), adds the downloads, checks the result (`audit`) and puts it in place (`output`).
"""
