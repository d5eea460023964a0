from urllib.parse import urlsplit


def page_of(address: str) -> str:
    return urlsplit(address).path.lower().rstrip("/")
