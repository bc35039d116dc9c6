"""PGN and PDN, which share a grammar: tag pairs, then moves among comments and variations, then a result.

python-chess reads PGN too, but it is under the GPL, and it does not read PDN.
"""

import re
from collections.abc import Collection, Iterator

from engine.errors import Invalid, quote
from schemas.games.records.record import SEVERAL_GAMES, GameRecord

TOKEN = re.compile(
    r"""
      (?P<newline> \n )
    | (?P<ignored> \{[^}]*\} | ;.* | ^%.* | \$\d+ | e\.p\. | [.\u2026]+ | [^\S\n]+ | \x1a )
    | (?P<tag> \[ \s* (?P<name> \w+ ) \s* " (?P<value> .{0,2000}? ) " \s* \] )
    | (?P<open> \( ) | (?P<close> \) )
    | (?P<number> \d{1,5} ) \ ? (?: \.+ | \u2026 )
    | (?P<word> \d{1,2} (?: \ ? [-x:] \ ? \d{1,2} (?![\d/]) )+ [*!?+\#]*
              | [^\s{}()\[\];$]+ (?: \([QRBN]\) [+\#!?]* )? )
    | (?P<stray> . )
    """,
    re.VERBOSE | re.MULTILINE,
)
ASSESSMENT = re.compile(r"(?!--)[-+=/!?±∓⩱⩲∞‼⁇⁈⁉□]+|N")  # Such as "+-", or N for a novelty. "--" is a null move.
PGN_RESULTS = frozenset({"1-0", "0-1", "1/2-1/2", "½-½", "*"})
PDN_RESULTS = PGN_RESULTS | {"2-0", "0-2", "1-1", "0-0"}
STANDARD_CHESS = ("standard", "chess", "normal", "classical", "from position")
ENGLISH_DRAUGHTS = "21"


def read_pgn(text: str) -> GameRecord:
    tags, record = _read_first_game(text, PGN_RESULTS)
    if (variant := tags.get("variant") or "standard").casefold() not in STANDARD_CHESS:
        raise Invalid(f"The record is of the variant {quote(variant)}, and deepen's chess is the standard game.")
    return record


def read_pdn(text: str) -> GameRecord:
    tags, record = _read_first_game(text, PDN_RESULTS)
    if (kind := tags.get("gametype") or ENGLISH_DRAUGHTS).split(",")[0].strip() != ENGLISH_DRAUGHTS:
        raise Invalid(f"The record has GameType {quote(kind)}, and deepen's checkers is English draughts, which is 21.")
    return record


def _read_first_game(text: str, results: Collection[str]) -> tuple[dict[str, str], GameRecord]:
    tags: dict[str, str] = {}
    record, ended, has_jumped = GameRecord(), False, False
    number, numbered_at = None, 0  # The last move number, and how many moves came before it.
    for token, line in _main_line(text):
        if token["tag"]:
            if ended or record.moves or token["name"].casefold() == "event" and "event" in tags:
                record.warnings.append(SEVERAL_GAMES)
                break
            tags[token["name"].casefold()] = token["value"].strip()
        elif (word := token["word"]) and word.replace("–", "-") in results:
            ended = True
        elif word and ASSESSMENT.fullmatch(word):
            continue
        elif ended:
            record.warnings.append(f"The first game ends before line {line}, and what follows was not read.")
            break
        elif word:
            record.moves.append(word)
            record.places.append(f"Line {line}, move {number or (len(record.moves) + 1) // 2}")
        else:
            last, number = number, int(token["number"])
            is_reply = number == last and len(record.moves) - numbered_at < 2  # As in "1. e4 1... e5".
            numbered_at = numbered_at if is_reply else len(record.moves)
            if last is not None and not (is_reply or number == last + 1 or has_jumped):
                record.warnings.append(f"Line {line}: move {number} follows move {last}. All was read as one game.")
                has_jumped = True
    record.position = tags.get("fen") or None
    if tags.get("setup") == "1" and record.position is None:
        raise Invalid("The record says SetUp, and has no FEN tag with the position.")
    return tags, record


def _main_line(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Yield the tags, move numbers and words outside comments and variations, each with its line."""
    line = 1
    variations: list[int] = []  # The lines on which the open variations began.
    for token in TOKEN.finditer(re.sub(r"\r\n?", "\n", text)):
        if token["stray"] or token["close"] and not variations:
            causes = {"{": "A comment is never closed.", "[": 'A tag is written [Name "value"].'}
            raise Invalid(f"Line {line}: {causes.get(token[0], f'{quote(token[0])} is out of place.')}")
        if token["open"]:
            variations.append(line)
        elif token["close"]:
            variations.pop()
        elif variations and token["tag"]:
            break
        elif not (variations or token["newline"] or token["ignored"]):
            yield token, line
        line += token[0].count("\n")
    if variations:
        raise Invalid(f"Line {variations[0]}: A variation is never closed.")
