"""A translator that asks a language model, in either direction.

`prompt` writes a window of lines out, with the pairs that `nearest` finds as examples.
`faithfulness` checks each draft for a dropped name, number or negation.
"""

from signloci.translation.llm.translator import Draft, Tally, Translator, summary

__all__ = ["Draft", "Tally", "Translator", "summary"]
