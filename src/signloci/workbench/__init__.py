"""The web page in which people see, correct and agree on labels, and the project behind it.

`database`, `store` and `edits` keep the project; `layers` and `settle` read it as Documents;
`server`, `guard`, `api`, `payloads` and `media` serve it; `static` is the page.
"""
