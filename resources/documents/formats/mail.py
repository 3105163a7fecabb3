"""Reads the body, sender, date and attachments of an e-mail (.eml)."""

import email
import email.policy
from email.message import EmailMessage
from typing import Any

import webencodings

from resources.documents.decoding import normalise_text
from resources.documents.formats import web_page
from resources.documents.formats.extract import Extract

SUFFIX = ".eml"


def read(data: bytes) -> Extract:
    message = _parse(data)
    body = message.get_body(preferencelist=("html", "plain"))  # only HTML shows struck text
    text = normalise_text(_decoded(body)) if body else ""
    is_page = body and body.get_content_subtype() == "html"
    senders = message["From"].addresses if message["From"] else ()
    sent = message["Date"] and message["Date"].datetime
    return Extract(
        text=(web_page.whole_text(text) if is_page else text).strip() or message["Subject"] or "",
        title=message["Subject"] and str(message["Subject"]),
        author=next((sender.display_name or sender.addr_spec for sender in senders), None),
        published=sent.date() if sent else None,
    )


def attachments(data: bytes) -> list[tuple[str, bytes]]:
    """Returns each attachment's name and bytes, except inline images such as logos."""
    found = []
    for number, part in enumerate(_parse(data).iter_attachments(), start=1):
        if part.get_content_type() == "message/rfc822":
            found.append((f"message {number}{SUFFIX}", bytes(part.get_content())))
        elif part.is_attachment() or part.get_content_maintype() != "image":
            content = part.get_payload(decode=True)
            name = part.get_filename() or f"attachment {number}"
            found.append((name, content if isinstance(content, bytes) else b""))
    return found


def _decoded(part: Any) -> str:
    """Decodes a part as a mail client does, which reads iso-8859-1 as Windows-1252."""
    encoding = webencodings.lookup(part.get_content_charset("utf-8")) or webencodings.UTF8
    return str(webencodings.decode(part.get_payload(decode=True), encoding)[0])


def _parse(data: bytes) -> EmailMessage:
    return email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
