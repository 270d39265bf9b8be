"""The HTTP interface that the page uses.

project   the project, its team and its models      files   adding transcripts, video and pose
work      one layer: its view, edits, search and export
"""

from fastapi import APIRouter

from signloci.workbench.api import files, project, work
from signloci.workbench.api.shared import reply

__all__ = ["reply", "router"]

router = APIRouter(prefix="/api")
for part in (work, project, files):
    router.include_router(part.router)
