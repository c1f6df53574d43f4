# The site's pages, in order. Delete a chapter's line to drop it and its deck, or move the line.
format: jb-book
root: book/index
parts:
  - caption: Start here
    chapters:
      - file: book/setup
  - caption: Part I. Testing and estimation
    chapters:
      - file: book/01-sampling
      - file: book/02-testing
      - file: book/03-permutation
      - file: book/04-bootstrap
      - file: book/05-jackknife
      - file: book/06-intervals
      - file: book/07-schemes
      - file: book/08-failures
      - file: book/09-workflow
  - caption: Part II. Bootstrap tests
    chapters:
      - file: book/10-two-samples
      - file: book/11-one-sample
      - file: book/12-choosing-a-test
      - file: book/13-modes
  - caption: Course material
    chapters:
      - file: book/slides
      - file: book/homework
  - caption: Reference
    chapters:
      - file: book/which-method
      - file: book/glossary
      - file: book/datasets
      - file: book/api
      - file: book/from-r-and-scipy
  - caption: Guide
    chapters:
      - file: book/guide/your-data
      - file: book/guide/calibration
      - file: book/guide/speed
      - file: book/guide/library
      - file: book/guide/teaching
      - file: book/guide/adapting
      - file: book/guide/publishing
      - file: book/guide/authoring
      - file: book/guide/explorers
      - file: book/guide/grading
      - file: book/guide/lms
      - file: book/guide/grader
      - file: book/guide/writing-homework
      - file: book/guide/contributing
