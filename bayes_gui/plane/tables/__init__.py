"""Tables in the window: opening, previewing, choosing the axes and exporting."""
