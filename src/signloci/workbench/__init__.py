"""The web page in which people see, correct and agree on labels, and the project behind it.

`database`, `store` and `edits` keep the project; `layers` and `settle` read it as Documents;
`export` writes a layer; `server`, `guard`, `api`, `service`, `payloads` and `media` serve the
project; `static` is the page, whose entry is `js/main.js`.
"""
