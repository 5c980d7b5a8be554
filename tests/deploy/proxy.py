"""Real nginx with deploy/nginx.conf, changed only in its name, ports and paths."""

import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from centralita.drills.parts import free_port
from tests.support.programs import need_program

SITE = Path(__file__).parents[2] / "deploy" / "nginx.conf"
_SERVER = "    server 127.0.0.1:8000 max_fails=0;\n"
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def nginx(folder, *, calls, web=None, port=None):
    """`calls` and `web` are lists of ports. Gives `url`, `tls` (a context) and `certificate`."""
    folder = Path(folder) / "nginx"
    folder.mkdir()
    port, plain_port, certificate = port or free_port(), free_port(), folder / "fullchain.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    names = ["-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"]
    files = ["-keyout", folder / "privkey.pem", "-out", certificate]
    subprocess.run(
        [need_program("openssl"), *request.split(), *names, *files], check=True, capture_output=True
    )
    site = SITE.read_text()
    top, middle, bottom = site.split(_SERVER)
    servers = [
        "".join(_SERVER.replace("8000", str(each)) for each in ports)
        for ports in (calls, web or calls)
    ]
    site = top + servers[0] + middle + servers[1] + bottom
    for old, new in {
        "/etc/letsencrypt/live/centralita.example.org": folder,
        "/var/log/nginx": folder,
        "centralita.example.org": "localhost",
        "listen 80;": f"listen 127.0.0.1:{plain_port};",
        "listen 443 ": f"listen 127.0.0.1:{port} ",
    }.items():
        assert old in site
        site = site.replace(old, str(new))
    temporary = "".join(f"{name}_temp_path {folder}/{name};\n" for name in _TEMPORARY)
    (folder / "nginx.conf").write_text(
        f"master_process off; daemon off; pid {folder}/pid; events {{}}\n"
        f"http {{\n{temporary}{site}}}\n"
    )
    command = [need_program("nginx"), "-e", folder / "error.log", "-c", folder / "nginx.conf"]
    subprocess.run([*command, "-t", "-q"], check=True)
    (folder / "pid").unlink(missing_ok=True)
    with subprocess.Popen(command) as process:
        try:
            while not (folder / "pid").exists():  # Written once it listens.
                assert process.poll() is None, (folder / "error.log").read_text()
            yield SimpleNamespace(
                url=f"https://localhost:{port}",
                plain_url=f"http://localhost:{plain_port}",
                tls=ssl.create_default_context(cafile=certificate),
                certificate=certificate,
                folder=folder,
            )
        finally:
            process.terminate()
