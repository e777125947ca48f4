"""What `.rex/` remembers between runs."""

from dataclasses import dataclass

from ndx.model.backlog import Task

ACKNOWLEDGMENTS_PATH = ".rex/acknowledged-findings.json"
PRD_PATH = ".rex/prd.yml"
GITATTRIBUTES_PATH = ".rex/.gitattributes"
STATE_PATHS = (ACKNOWLEDGMENTS_PATH, PRD_PATH, ".rex/prd.yaml", GITATTRIBUTES_PATH)
# GitHub folds these files in a diff.
GITATTRIBUTES = b"/prd.y*ml linguist-generated\n/acknowledged-findings.json linguist-generated\n"


@dataclass(frozen=True)
class Records:
    acknowledgments: tuple[object, ...] = ()  # JSON values just as they were read, since other tools write them too
    tasks: tuple[Task, ...] = ()
