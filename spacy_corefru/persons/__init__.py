"""Who is who: comparing names, joining them into persons, and lists of known people."""
