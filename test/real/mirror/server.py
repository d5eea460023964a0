"""A company mirror that wants a password: one Python package, Maven's folder at /m2, and a relay to Debian's archive."""
import base64
import io
import re
import subprocess
import sys
import zipfile
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import unquote
from urllib.request import urlopen

AUTHORIZATION = "Basic " + base64.b64encode(sys.argv[1].encode()).decode()
INDEXES = subprocess.check_output(["apt-get", "update", "--print-uris"], text=True)
DEBIAN = re.search(r"'(\S+)/dists/bookworm/InRelease'", INDEXES)[1]


def archive(files: dict) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as packed:
        for name, text in files.items():
            packed.writestr(name, text)
    return buffer.getvalue()


WHEEL = "inhouse-1.0-py3-none-any.whl"
FILES = {
    "/pip/inhouse/": f'<a href="{WHEEL}">{WHEEL}</a>'.encode(),
    f"/pip/inhouse/{WHEEL}": archive({
        "inhouse.py": "NAME = 'from pip'",
        "inhouse-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: inhouse\nVersion: 1.0\n",
        "inhouse-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "inhouse-1.0.dist-info/RECORD": "",
    }),
}
for name in ("baked", "fetched"):
    pom = f"<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>{name}</artifactId><version>1</version></project>"
    for extension, content in {"pom": pom.encode(), "jar": archive({f"{name}.txt": ""})}.items():
        FILES[f"/maven/example/{name}/1/{name}-1.{extension}"] = content


def content_of(path: str) -> bytes:
    if path.startswith("/debian/"):
        return urlopen(DEBIAN + path.removeprefix("/debian")).read()
    if path.endswith(".sha1"):
        return sha1(content_of(path.removesuffix(".sha1"))).hexdigest().encode()
    return FILES.get(path) or Path("/m2", unquote(path).removeprefix("/maven/")).read_bytes()


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        try:
            status, body = (200, content_of(self.path)) if self.headers["Authorization"] == AUTHORIZATION else (401, b"")
        except (OSError, HTTPError):
            status, body = 404, b""
        self.send_response(status)
        self.send_header("WWW-Authenticate", 'Basic realm="mirror"')
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET


ThreadingHTTPServer(("", 8000), Mirror).serve_forever()
