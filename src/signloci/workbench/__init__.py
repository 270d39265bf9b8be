"""The web page in which people see, correct and agree on labels, and the project behind it.

the project     database, store, team, labels, tracks, numbers, answered; migration reads older ones
files           intake adds them, reading says what was read, scratch holds them meanwhile
changed files   versions moves labels to the new one, by moves; file_changes merges its labels
one layer       layers lays it on a transcript; outline and views are what the page draws of it
edits           intents are made of proposal's steps; edits checks them; desks keeps them at hand
the team        compare pairs the annotators' chains, and settle puts choices in the final layer
other jobs      models, learning, media, search, export; exported is what an export wrote
serving         server, guard, api, service; static is the page
"""
