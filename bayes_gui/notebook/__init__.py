"""Figures and the window, for scripts and notebooks.

Qt runs in a child process. A process has one Qt application, with one platform and one style
sheet, and the caller may have its own or want one later. Qt also aborts where it finds no display.
"""
