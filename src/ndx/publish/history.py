"""What has become of our branch and its pull requests so far."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from msgspec.structs import replace

from ndx.model.dashboard import Instruction
from ndx.model.hosting import Forge, PullRequest, Remote
from ndx.publish.comments import is_us
from ndx.publish.record import Decline, Record, has_marker, read_record
from ndx.publish.seal import is_sealed


@dataclass(frozen=True)
class PullRequestHistory:
    tip: str  # of the branch; empty if there is none
    edited: bool  # it holds a commit that is not ours, and that was not merged
    latest: PullRequest | None
    open: PullRequest | None
    record: Record | None  # of the open pull request
    ours: bool  # the open pull request's description is not one that a person wrote
    records: tuple[tuple[PullRequest, Record], ...]  # all of them, the newest first

    @property
    def dropped(self) -> tuple[Decline, ...]:
        return refusals(self.open, self.record) if self.open and self.record else ()

    @property
    def declined(self) -> tuple[Decline, ...]:
        """On closed pull requests, back to the last merge of ours. That took the earlier ones into the base."""
        recent = takewhile(lambda pair: pair[0].state != "merged", self.records)
        return tuple(no for pull, record in recent if pull.state == "closed" for no in refusals(pull, record))

    @property
    def instructions(self) -> tuple[Instruction, ...]:
        """Those given by a command."""
        return tuple(each for _, record in reversed(self.records) for each in record.instructions)

    @property
    def followed(self) -> tuple[str, ...]:
        return self.record.followed if self.record else ()

    @property
    def occasion(self) -> str:
        """Stays the same until the next merge of ours."""
        return f"after {next((pull.number for pull, _ in self.records if pull.state == 'merged'), 0)}"

    def standing(self, instructions: Iterable[Instruction]) -> tuple[Instruction, ...]:
        """Without those that a merge has taken into the base, and requests whose fix was then declined."""
        merged = {key for pull, record in self.records if pull.state == "merged" for key in record.followed}
        open_ones = {each.key: each for each in instructions if each.key not in merged}.values()
        restored = {(each.occasion, one) for each in open_ones if each.kind == "restore" for one in each.hashes}
        claims = ((no.origin, claim.hash) for no in (*self.dropped, *self.declined) for claim in no.claims)
        refused = {digest for origin, digest in claims if (origin, digest) not in restored}
        return tuple(each for each in open_ones if each.kind != "fix" or refused.isdisjoint(each.hashes))

    def has_current_model_work(self, base_sha: str) -> bool:
        """A rebuild would pay for it again, and push other words for the same fix."""
        record = self.record
        if record is None or not record.by_model or (record.base, record.head) != (base_sha, self.tip):
            return False
        return not any(claim in record.claims for decline in record.dropped for claim in decline.claims)


def read_history(forge: Forge, remote: Remote, branch: str, base_sha: str) -> PullRequestHistory:
    pulls = forge.pull_requests(branch)
    records = {pull: record for pull in pulls if (record := trusted_record(forge, pull))}
    current = next((pull for pull in pulls if pull.state == "open"), None)
    record = records.get(current) if current else None
    tip = remote.fetch(branch)
    expendable = {"", base_sha, record.head if record else "", *(p.head_sha for p in pulls if p.state == "merged")}
    return PullRequestHistory(
        tip=tip,
        edited=tip not in expendable and not is_sealed(remote.commit(tip)),
        latest=current or next(iter(pulls), None),
        open=current,
        record=record,
        ours=current is not None and (has_marker(current.body) or is_us(forge, current.author)),
        records=tuple(records.items()),
    )


def trusted_record(forge: Forge, pull: PullRequest) -> Record | None:
    """Anyone who can read may open a pull request from our branch. An author who can write is an earlier `token`."""
    if not pull.head or not has_marker(pull.body):
        return None
    return read_record(pull.body) if is_us(forge, pull.author) or forge.can_write(pull.author.login) else None


def refusals(pull: PullRequest, record: Record) -> tuple[Decline, ...]:
    """What was dropped from it, and the rest if a person closed it."""
    origin = f"pull {pull.number}"
    dropped = tuple(replace(decline, origin=decline.origin or origin) for decline in record.dropped)
    if pull.state != "closed" or record.withdrawn:
        return dropped
    reason = f"declined: pull request {pull.number} was closed unmerged"
    return (*dropped, *(Decline(claims, reason, "ndx", origin) for claims in record.cycles))
