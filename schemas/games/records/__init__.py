"""Records of games as other programs write them: PGN for chess, SGF for Go and PDN for checkers."""

from engine.errors import Invalid
from engine.games.catalog import CATALOG
from engine.games.spec import GameSpec
from schemas.games.records.movetext import read_pdn, read_pgn
from schemas.games.records.record import GameRecord
from schemas.games.records.sgf import read_sgf

LONGEST_RECORD = 4_000_000  # Characters.
READERS = {"chess": read_pgn, "go": read_sgf, "checkers": read_pdn}


def read_record(game: str | None, text: str) -> GameRecord:
    """Read the main line of the first game. Its moves are not yet checked."""
    if game not in READERS:
        raise Invalid("Records are read for chess (PGN), go (SGF) and checkers (PDN). For this game, send moves.")
    if len(text) > LONGEST_RECORD:
        raise Invalid(f"A record may have {LONGEST_RECORD:,} characters, not {len(text):,}. Send one game of it.")
    if not text.strip():
        raise Invalid("The record is empty.")
    return READERS[game](text.replace("\ufeff", ""))


def spec_for(record: GameRecord, spec: GameSpec) -> GameSpec:
    """Return the game with the record's options. Those that the request chose come first, and add to its warnings."""
    if spec.name != "go":
        return spec
    options = record.options | dict(spec.options)
    if options["size"] != record.options["size"]:
        raise Invalid(f"The record's board has {record.options['size']} lines, and options.size is {options['size']}.")
    if "komi" not in options:
        record.warnings.append("The record names no komi, so the default is used. Send options.komi for another.")
    elif record.options.get("komi", options["komi"]) != options["komi"]:
        record.warnings.append(f"options.komi replaces the record's komi of {record.options['komi']:g}.")
    return CATALOG["go"].spec(**options)
