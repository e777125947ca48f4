"""Our own comments, each known by a hidden key so that nothing is said twice."""

from ndx.model.hosting import Comment, Forge, GitHubAccount


def is_us(forge: Forge, account: GitHubAccount) -> bool:
    """An Actions or App token cannot ask for its own name. Any bot counts: only an admin can install one."""
    return account.is_bot or account.login == forge.own_login()


def find_comment(forge: Forge, number: int, key: str) -> Comment | None:
    marked = (comment for comment in forge.comments(number) if comment.body.rstrip().endswith(_marker(key)))
    return next((comment for comment in marked if is_us(forge, comment.author)), None)


def say_once(forge: Forge, number: int, key: str, text: str) -> None:
    if find_comment(forge, number, key) is None:
        forge.comment(number, f"{text}\n\n{_marker(key)}")


def keep_up_to_date(forge: Forge, number: int, key: str, text: str, worth_starting: bool) -> None:
    body = f"{text}\n\n{_marker(key)}"
    if comment := find_comment(forge, number, key):
        if comment.body.strip() != body.strip():
            forge.edit_comment(number, comment.id, body)
    elif worth_starting:
        forge.comment(number, body)


def _marker(key: str) -> str:
    return f"<!-- ndx {key} -->"
