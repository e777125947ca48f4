"""What `ndx init` and `ndx doctor` print."""

from collections.abc import Iterator, Mapping

from ndx.analyze.wording import counted
from ndx.model.setup import Checkup, Diagnosis, Setup
from ndx.report.starter_files import UNNAMED_ACTION
from ndx.report.terminal_text import labelled, next_lines

SETTING = "Allow GitHub Actions to create and approve pull requests"


def languages_of(languages: Mapping[str, int]) -> str:
    return ", ".join(f"{name} ({counted(files, 'file')})" for name, files in languages.items())


def setup_lines(setup: Setup, action: str, where: str) -> Iterator[str]:
    profile = setup.profile
    yield "Detected:"
    yield from labelled("Languages", [languages_of(profile.languages) or "none that ndx reads"], 11)
    yield from labelled("Kind", [" and ".join(profile.kinds)] if profile.kinds else [], 11)
    yield from labelled("Checks", profile.checks or ["none, so no test would vouch for a fix; see the config"], 11)
    yield ""
    yield from (f"Wrote {path}" for path in setup.written)
    yield from (f"Kept {path}, which was there already" for path in setup.kept)
    yield from ("", "To start the bot:")
    steps = [f'On GitHub, under Settings > Actions > General, switch on "{SETTING}".']
    if action == UNNAMED_ACTION and setup.workflow in setup.written:
        steps.insert(0, f"In {setup.workflow}, replace OWNER with the account that hosts your copy of ndx.")
    elif setup.workflow in setup.kept:
        steps.insert(0, f"See that the `uses:` lines of {setup.workflow} name your copy of ndx: it was not changed.")
    steps.append("Commit, and push to the default branch. It then runs on Mondays, and at once from the Actions tab.")
    yield from (f"  {number}.  {step}" for number, step in enumerate(steps, 1))
    yield ""
    yield from next_lines(
        {f"ndx doctor{where}": "see that the checks pass", f"ndx self-heal 3{where} --dry-run": "see what it would fix"}
    )


def doctor_lines(checkup: Checkup) -> Iterator[str]:
    width = max(len(each.topic) for each in checkup.diagnoses)
    for each in checkup.diagnoses:
        yield f"{_status(each):<7}  {each.topic:<{width}}  {each.text}"
        yield from (f"{'':<7}  {'':<{width}}  {line}".rstrip() for line in _details(each))
    yield ""
    if problems := checkup.count("problem"):
        yield f"{counted(problems, 'problem')} would stop a run."
    else:
        yield "ndx is ready to run here." if checkup.is_ready else "A run would start, but with checks missing."
    yield from [f"Next: {checkup.next_step}"] if checkup.next_step else []


def doctor_json(checkup: Checkup) -> dict[str, object]:
    diagnoses = [
        {"status": _status(each), "topic": each.topic, "text": each.text, "details": _details(each)}
        for each in checkup.diagnoses
    ]
    return {"ready": checkup.is_ready, "next": checkup.next_step, "diagnoses": diagnoses}


def _status(diagnosis: Diagnosis) -> str:
    return "note" if diagnosis.status == "gap" else diagnosis.status


def _details(diagnosis: Diagnosis) -> list[str]:
    return [*diagnosis.details, *(diagnosis.remedy.splitlines() if diagnosis.status in ("gap", "problem") else ())]
