"""From a class's files to what each notebook shows.

senders         whose a file is, by the name that Canvas or Moodle gave it
collect         each student's files, from a folder or a zip
match_cells     which of a notebook's cells are the sheet's, and which the student's
wrong_download  whether the files are those of another assignment
findings        what grading has to say of a notebook
doubts          whether a failed check is certain to deserve its 0
score           take one notebook through all of that
"""
