"""Programs that describe their columns in further rows under the header: Qualtrics and Orange."""

import re

_QUALTRICS = re.compile(
    r"(?i)(?:start|end|recorded) ?date|status|response ?(?:type|id|set)|ip ?address|progress|duration.*|finished"
    r"|recipient.*|external.*|location ?l.*|distribution ?channel|user ?language|V\d+|Q_.*"
)
_ORANGE_TYPES = {"d", "c", "s", "t", "discrete", "continuous", "string", "text", "time"}
_ORANGE_ROLES = re.compile(r"(?:(?:class|meta|weight|ignore|[cmwi]|[\w-]+=\S+) *)*")


def one_header(rows: list[list[str]]) -> tuple[list[list[str]], list[str] | None]:
    """The rows without those, and the columns that are the researcher's own, where the program adds others."""
    if len(rows) < 3:
        return rows, None
    header, second, third = ([cell.strip() for cell in row] for row in rows[:3])
    has_ids = third[0].startswith(('{"ImportId"', "{'ImportId'"))
    if has_ids or sum(bool(_QUALTRICS.fullmatch(cell)) for cell in second) >= 4:
        own = [name for name in header if not _QUALTRICS.fullmatch(name)]
        return [rows[0], *rows[2 + has_ids :]], own
    if sum(cell in _ORANGE_TYPES for cell in second) > len(second) / 2 and {"s", "string", "text"} & set(second):
        has_roles = all(_ORANGE_ROLES.fullmatch(cell) for cell in third)
        if has_roles or all(cell in _ORANGE_TYPES for cell in second):
            return [rows[0], *rows[2 + has_roles :]], None
    if any(re.match(r"[cmi]?S#", name) for name in header):  # Orange's short form, such as mS#text
        return [[re.sub(r"^[cmiDCST]{1,2}#", "", name) for name in header], *rows[1:]], None
    return rows, None
