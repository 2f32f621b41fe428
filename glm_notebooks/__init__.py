"""The `glm-notebooks` command. It knows notebooks, and nothing of statistics.

`cli` reads the command line, and calls one module of `commands`. The work is in six folders.
Each imports only from the ones above it:

    sheets       a sheet's cells, its markers, the copy for students, and its data files
    execution    run a notebook in a confined process
    submissions  collect the students' files, match their cells to the sheet, and score them
    marks        store marks, import and export them, and write the pages and uploads
    questions    draw questions with fresh numbers, for practice, papers and quizzes
    envelope     show a case with a hidden truth, and keep a student's record

`course` finds the course's own files. `markup` turns Markdown into HTML. `tally` runs in a
student's notebook, and `preloading` as its kernel starts.
"""
