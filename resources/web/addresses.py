"""Validates, compares and redacts URLs, and detects those that may hold a credential."""

import re
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

_TRACKING = re.compile(r"utm_.*|fbclid|gclid|mc_[ce]id")
_SECRET = re.compile(
    r"([?&;][\w.-]*(?:key|token|secret|passw\w*|passcode|pwd|sig|signature|credential|auth"
    r"|authorization|jwt|hmac|sess(?:ion)?(?:_?id)?(?==[^&#]{8}))=)[^&#]*",
    re.IGNORECASE,
)
# No list of credentials' names could be complete, so it is the harmless names that are listed.
_HARMLESS_PARAMETER = re.compile(
    r"utm_\w+|(article|story|news|post|page|item|doc|release|abstract|series|cur|old|pr)?[_-]?id"
    r"|p|pg|page|article|story|title|lang|language|locale|hl|q|query|search|sort|order|view|tab"
    r"|format|type|output|print|amp|ref|source|section|category|tag|topic|year|month|day|date",
    re.IGNORECASE,
)
_SHARE_LINK = re.compile(
    r"(^|\.)(sharepoint\.com|1drv\.ms|(docs|drive)\.google\.com|dropbox\.com|box\.com|we\.tl)/"
    r"|/(s|shared?|sharing|invite|private|secret|token|signed|:\w:)/.",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"(?:\b[a-z]+://|\bwww\.|\b(?:[\w-]+\.)+[a-z]{2,}/)[!-~]+", re.I | re.A)
# Placeholders that record that a login or a secret fragment was removed.
_LOGIN_MARK, _FRAGMENT_MARK = "redacted@", "#redacted"
_DOI = re.compile(r"/(10\.\d{4,9}/.+)")


def web_address(text: str) -> str | None:
    """Returns the URL, or None if the text is not one.

    Its login and fragment are removed, leaving a placeholder if they may have been a credential.
    """
    text = text.strip().strip("<>")
    try:
        parts = urlsplit(text)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return None
    if not (is_valid and text.isprintable() and " " not in text):
        return None
    url = fetchable(text)
    if "@" in parts.netloc:
        url = url.replace("://", f"://{_LOGIN_MARK}", 1)
    return url + _FRAGMENT_MARK if _is_secret_fragment(parts.fragment) else url


def fetchable(url: str) -> str:
    """Removes a URL's login and fragment, or their placeholders."""
    return re.sub(r"^(\w+://|)[^/?#]*@", r"\1", url.partition("#")[0])


def redacted(url: str) -> str:
    """Makes a URL safe to record: no login, no fragment, and no value of a secret parameter."""
    return _SECRET.sub(r"\1redacted", fetchable(url))


def has_credential(url: str) -> bool:
    """Whether the URL clearly has a login, a secret parameter or a key-like fragment."""
    parts = urlsplit(url)
    has_key = _SECRET.search(unquote(unquote(url)))  # it may be in an address within this one
    return "@" in parts.netloc or bool(has_key) or _is_secret_fragment(parts.fragment)


def grants_access(url: str) -> bool:
    """Whether the URL clearly has a credential, or is a share link."""
    parts = urlsplit(url)
    return has_credential(url) or bool(_SHARE_LINK.search(f"{parts.hostname}{unquote(parts.path)}"))


def may_have_credential(url: str) -> bool:
    """Whether it grants access, or has a random-looking part or an unknown parameter."""
    parts = urlsplit(url)
    path, *parameters = unquote(parts.path).split(";")
    return (
        grants_access(url)
        or _looks_random(f"{parts.hostname}{_DOI.sub('', path)}")
        or not _is_harmless_query("&".join([*parameters, parts.query]))
    )


def addresses_in(text: str) -> list[str]:
    return _ADDRESS.findall(text)


def without_addresses(text: str) -> str:
    return _ADDRESS.sub(" ", text)


def _is_secret_fragment(fragment: str) -> bool:
    fragment = fragment.partition(":~:")[0]  # what follows is words for a browser to highlight
    if "=" in fragment:
        return not _is_harmless_query(fragment)
    return f"#{fragment}" == _FRAGMENT_MARK or _looks_random(fragment)


def _is_harmless_query(query: str) -> bool:
    """Whether each parameter has a known harmless name, or is a number under 100."""
    return all(
        (_HARMLESS_PARAMETER.fullmatch(name) or re.fullmatch(r"\d\d?", value))
        and not _looks_random(value)
        for name, value in parse_qsl(query, keep_blank_values=True)
    )


def _looks_random(text: str) -> bool:
    """Whether a text looks like a token: long hex, or a run that mixes cases and digits."""
    if re.search(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}|[0-9a-f]{20}", text, re.IGNORECASE):
        return True
    for run in re.findall(r"[A-Za-z0-9]{8,}", text):
        pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", run)
        if len(run) >= 32 or (len(pieces) >= 4 and len(run) < 4 * len(pieces)):
            return True
    return False


def canonical_address(url: str) -> str:
    """Returns one form for all spellings of a page's URL. A paper's is its DOI."""
    parts = urlsplit(fetchable(url))
    if (parts.hostname or "").endswith("doi.org") and (doi := _DOI.match(unquote(parts.path))):
        return f"doi:{doi[1].lower()}"
    pairs = [pair for pair in parse_qsl(parts.query, True) if not _TRACKING.fullmatch(pair[0])]
    host = parts.netloc.lower().removeprefix("www.")
    return f"{host}{unquote(parts.path).rstrip('/')}?{urlencode(sorted(pairs))}"
