"""Usage: call-ports.py HOST:PORT... Sends each the request that lists HDFS as its superuser, and prints what came of it."""
import json
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

REQUEST = b"GET /webhdfs/v1/?op=LISTSTATUS&user.name=hdfs HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"


def call(address: str) -> str:
    try:
        connection = socket.create_connection(address.rsplit(":", 1), timeout=3)
    except OSError:
        return "unreachable"
    connection.settimeout(60)
    try:
        connection.sendall(REQUEST)
        return "answered" if connection.recv(1) else "hung up"
    except ConnectionError:
        return "hung up"


addresses = sys.argv[1:]
with ThreadPoolExecutor(len(addresses)) as pool:
    print(json.dumps(dict(zip(addresses, pool.map(call, addresses)))))
