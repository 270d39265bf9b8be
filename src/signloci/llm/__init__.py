"""Asking a language model over the OpenAI chat API: live from a server, or by batch files.

The resolver and the translator write prompts, and a `Source` answers them.
"""

from signloci.llm.batch import Requests, Responses
from signloci.llm.chat import Source
from signloci.llm.connection import ServerError
from signloci.llm.server import Server

__all__ = ["Requests", "Responses", "Server", "ServerError", "Source"]
