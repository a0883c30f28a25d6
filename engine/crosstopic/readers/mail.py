"""Mail, as one message (eml) or a mailbox (mbox): what each sender wrote, without quotations and signatures."""

import re
from email import message_from_bytes, policy

from crosstopic.readers.prose import page_text
from crosstopic.readers.table import Table, from_records

_ENVELOPE = rb"From \S[^\n]{0,200}\d:\d\d[^\n]{0,40}\n(?=[\w-]+:)"
_HEADER = rb"(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*+)"
MAILBOX = rb"(?:\xef\xbb\xbf)?\s{0,10}" + _ENVELOPE
# A letter can open with From: and Date: too, so the sender must have an address.
MESSAGE = rb"(?i)(?:\xef\xbb\xbf)?(?=%b{0,200}?From:[^\n]*(?:\n[ \t][^\n]*)?@)%b{0,200}?(?:Date|Message-ID):" % (
    _HEADER,
    _HEADER,
)
_REST = re.compile(r"(?m)^(?:-- $|-{2,} ?(?:Original Message|next part) ?-{2,}|_{20,}$|From: .*\n(?:Sent|Date): )")
# The line that introduces a quotation, which names a date or an address and may be wrapped once.
_ATTRIBUTION = re.compile(r"(?m)^(?!>)(?:(?:On|Am|Le|El) .*\d.*\n.{0,80}|.*[\d@].*|.* (?:wrote|writes)):[ \t]*\n+(?=>)")
_NOTE = "It is mail, so quoted replies, signatures and attachments were left out."


def read_mailbox(data: bytes) -> Table:
    """It is split here because the standard library's `mailbox` opens only paths, and an upload has none."""
    messages = re.split(rb"(?m)^" + _ENVELOPE, data.removeprefix(b"\xef\xbb\xbf").lstrip())[1:]
    return _table([re.sub(rb"(?m)^>(?=From )", b"", message) for message in messages], whole=False)


def read_message(data: bytes) -> Table:
    return _table([data.removeprefix(b"\xef\xbb\xbf")], whole=True)


def _table(messages: list[bytes], whole: bool) -> Table:
    table = from_records("Mail", map(_record, messages))
    table.whole, table.groupings, table.notes = whole and not table.faults, [], [_NOTE]
    return table


def _record(data: bytes) -> dict[str, str] | str:
    try:
        message = message_from_bytes(data, policy=policy.default)
        headers = {"title": "Subject", "author": "From", "date": "Date"}
        record = {column: str(message.get(name, "")) for column, name in headers.items()}
        body = message.get_body(("plain", "html"))
        payload = body.get_payload(decode=True) if body is not None else b""
        charset = body.get_content_charset("utf-8") if body is not None else "utf-8"
        text = payload.decode(charset, "replace").replace("\r\n", "\n") if isinstance(payload, bytes) else ""
    except (LookupError, ValueError, AttributeError, TypeError):  # how `email` meets a header that it cannot parse
        return "its headers are damaged or name an unknown encoding: save the message again"
    if body is not None and body.get_content_subtype() == "html":
        text = page_text(re.split(r"(?i)<blockquote|<div[^<>]{0,80}gmail_quote", text)[0])
    own = re.sub(r"(?m)^>.*\n?", "", _ATTRIBUTION.sub("", _REST.split(text)[0]))
    return {name: value.encode(errors="replace").decode() for name, value in record.items()} | {"text": own.strip()}
