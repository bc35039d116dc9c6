"""Finds at the start what would otherwise fail in the middle of a job: a wrong URL, password or set of permissions."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

import redis
from redis.connection import AbstractConnection, parse_url
from redis.exceptions import NoPermissionError

from workers.limits import BadSetting
from workers.store.client import new_pool

URL_FORMS = "redis://[[USER]:PASSWORD@]HOST[:PORT][/DB], rediss://… or unix://PATH"
KEY_PATTERNS = ("deepen:*", "rq:*")
CHANNEL_PATTERN = "deepen:*"
# A well-formed use of each command that deepen needs, in its script too. None is ever run.
NEEDED = """
    EVAL script 0; EVALSHA digest 0; TIME; PING; PUBLISH deepen:news 1; SUBSCRIBE deepen:news;
    DEL deepen:k; UNLINK deepen:k; EXISTS deepen:k; RENAMENX deepen:k deepen:l; GET deepen:k; SET deepen:k 1;
    EXPIRE deepen:k 1; PEXPIREAT deepen:k 1; PERSIST deepen:k;
    HSET deepen:k f 1; HSET rq:job:k f 1; HDEL deepen:k f; HINCRBY deepen:k f 1; HEXISTS deepen:k f; HGET deepen:k f;
    HMGET deepen:k f; HGETALL deepen:k; HSCAN deepen:k 0; HSTRLEN deepen:k f;
    RPUSH deepen:k 1; LINDEX deepen:k 0; LLEN deepen:k;
    RPUSH rq:queue:deepen-k 1; LPUSH rq:queue:deepen-k 1; LPOS rq:queue:deepen-k 1;
    LREM rq:queue:deepen-k 1 1; BLPOP rq:queue:deepen-k 1;
    ZADD deepen:k 1 m; ZREM deepen:k m; ZCARD deepen:k; ZCOUNT deepen:k 0 1; ZRANGE deepen:k 0 1;
    ZRANGEBYSCORE deepen:k 0 1; ZREVRANGEBYSCORE deepen:k 1 0; ZREMRANGEBYSCORE deepen:k 0 1
"""
PROBES = [probe.split() for probe in NEEDED.split(";")]


def check_url(url: str) -> None:
    """Raises `BadSetting`. redis-py's messages may repeat a password, so only an option's name is taken from them."""
    try:
        options = parse_url(url)
        new_pool(url).make_connection()
    except (ValueError, TypeError, redis.RedisError) as error:
        if option := re.search(r"(?:keyword argument|Invalid value for) '(\w+)'", str(error)):
            raise BadSetting(f"The Redis URL's option {option[1]} is unknown or has a wrong value.") from None
        raise BadSetting(f"Expected {URL_FORMS}, with the password percent-encoded and redis-py's options.") from None
    if "path" not in options and not re.fullmatch(r"/*[0-9]*/*", urlsplit(url).path):
        raise BadSetting("The path of a Redis URL is the number of a database, as in redis://HOST/0.")
    if "decode_responses" in options:
        raise BadSetting("Leave decode_responses out of the Redis URL: deepen stores bytes.")
    if options.get("max_connections", 2) < 2:
        raise BadSetting("The Redis URL's max_connections must be 2 or more: one connection only waits.")


def check_access(url: str) -> None:
    """Raise `BadSetting` if Redis refuses what deepen needs, and `redis.RedisError` if it cannot be asked now."""
    connection = new_pool(url).make_connection()
    try:
        connection.connect()
        refusals = list(_refusals(connection))
    except redis.AuthenticationError:
        raise BadSetting("Redis wants another user name or password than its URL has.") from None
    except redis.ResponseError as error:  # To SELECT or CLIENT SETNAME, which the URL asked for.
        raise BadSetting(f"Redis refused what its URL asks for: {error}.") from None
    finally:
        connection.disconnect()
    if refusals:
        raise BadSetting(_explain(refusals))


def _refusals(connection: AbstractConnection) -> Iterator[tuple[list[str], str]]:
    """Redis checks a command as it joins a transaction. This one is never executed, and ends with the connection."""
    connection.send_command("MULTI")
    try:
        connection.read_response()
    except redis.ResponseError:
        return
    connection.send_packed_command(connection.pack_commands(PROBES), check_health=False)
    for probe in PROBES:
        try:
            connection.read_response()
        except redis.ResponseError as error:
            if isinstance(error, NoPermissionError) or str(error).startswith("unknown command"):
                yield probe, str(error)


def _explain(refusals: list[tuple[list[str], str]]) -> str:
    unknown, commands, keys, channels = set[str](), set[str](), set[str](), set[str]()
    for (command, *arguments), message in refusals:
        if message.startswith("unknown command"):
            unknown.add(command)
        elif "to run the" in message:
            commands.add(command)
        elif command in ("PUBLISH", "SUBSCRIBE"):
            channels.add(CHANNEL_PATTERN)
        else:
            keys.update(pattern for pattern in KEY_PATTERNS if arguments[0].startswith(pattern[:-1]))
    if unknown:
        return f"This Redis lacks {', '.join(sorted(unknown))}. deepen needs Redis 6.2 or later, with none renamed."
    missing = {"commands": ("+", commands), "keys": ("~", keys), "channels": ("&", channels)}
    named = "; ".join(f"the {kind} {', '.join(sorted(names))}" for kind, (_, names) in missing.items() if names)
    rules = " ".join(sign + name.lower() for sign, names in missing.values() for name in sorted(names))
    return f"The Redis user may not use {named}. Grant that with: ACL SETUSER USER {rules}"
