"""Posts of Reddit and Twitter, from their interfaces, dumps and archives. Each comes first as a JSON record."""

from collections.abc import Iterator
from typing import Any

Record = dict[str, Any]
_WRAPPERS = ("data", "children", "tweet", "statuses")


def posts(values: list[Any]) -> tuple[str, list[Any]] | None:
    """The site and its posts, each with its whole text. None if these JSON values are something else."""
    found = [post for value in values for post in _unwrapped(value, {})]
    sample = [post for post in found[:50] if isinstance(post, dict)]
    for site, is_post, tidy in (("Reddit", _is_reddit, _reddit), ("Twitter", _is_tweet, _tweet)):
        if 2 * sum(map(is_post, sample)) > len(sample):
            return site, [tidy(post) if isinstance(post, dict) else post for post in found]
    return None


def _unwrapped(value: Any, users: dict[str, str]) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _unwrapped(item, users)
    elif not isinstance(value, dict):
        yield value
    elif value.get("kind") == "more":  # a link to further comments
        return
    elif inner := next((name for name in _WRAPPERS if isinstance(value.get(name), list | dict)), None):
        listed = _at(value, "includes.users")
        if isinstance(listed, list):
            users = {str(user.get("id")): user.get("username", "") for user in listed if isinstance(user, dict)}
        yield from _unwrapped(value[inner], users)
    else:
        yield value | {"username": users[author]} if (author := str(value.get("author_id"))) in users else value
        if isinstance(value.get("replies"), dict):
            yield from _unwrapped(value["replies"], users)


def _is_reddit(post: Record) -> bool:
    return "subreddit" in post and bool(post.keys() & {"body", "selftext"})


def _is_tweet(post: Record) -> bool:
    signs = {"id_str", "retweeted", "retweet_count", "edit_history_tweet_ids", "public_metrics", "author_id"}
    return bool(post.keys() & {"text", "full_text"} and post.keys() & signs)


def _reddit(post: Record) -> Record:
    """A link has only its title. A deleted author is nobody, and must not make one unit of many people."""
    own = {"text": _at(post, "body", "selftext", "title"), "author": post.get("author")}
    own["author"] = "" if own["author"] == "[deleted]" else own["author"]
    return own | _without(post, *own, "body", "selftext", "body_html", "selftext_html", "replies")


def _tweet(post: Record) -> Record:
    """`text` is cut at 140 characters, and a retweet's even within `full_text`."""
    whole = "extended_tweet.full_text", "note_tweet.text", "full_text", "text"
    own = {
        "text": _at(post.get("retweeted_status"), *whole) or _at(post, *whole),
        "account": _at(post, "user.screen_name", "username", "author.username", "author_id"),
    }
    copies = "full_text", "extended_tweet", "note_tweet", "retweeted_status", "quoted_status", "user", "author"
    return own | _without(post, *own, *copies, "entities", "extended_entities", "source")


def _at(record: Any, *paths: str) -> Any:
    """The value at the first of these dotted paths that has one."""
    for path in paths:
        value = record
        for name in path.split("."):
            value = value.get(name) if isinstance(value, dict) else None
        if value:
            return value
    return ""


def _without(post: Record, *names: str) -> Record:
    return {name: value for name, value in post.items() if name not in names}
