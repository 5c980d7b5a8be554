"""The package as others install it, away from the checkout; once on PostgreSQL and Redis."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest

from tests.support.installation import Installation
from tests.support.model_server import model_server
from tests.support.programs import need
from tests.support.retell import dial
from tests.support.services import postgresql, redis
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")


def uv(*arguments):
    subprocess.run([need(UV.exists() and UV, "uv"), "--quiet", *map(str, arguments)], check=True)


def install(source, folder):
    """Dependencies are borrowed from this environment, but not its link to the checkout."""
    uv("venv", "--python", sys.executable, folder / "venv")
    uv("pip", "install", "--python", folder / "venv", "--no-deps", source)
    (packages,) = folder.glob("venv/lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "venv/bin/centralita"


async def sign_in(client, server):
    await client.get("/login/")
    token = client.cookies["csrftoken"]
    account = {"username": "admin", "password": server.password, "csrfmiddlewaretoken": token}
    return await client.post("/login/", data=account, follow_redirects=True)


async def take_a_call(school, server, client):
    assert "Cerrar sesión" in (await sign_in(client, server)).text
    for asset in ("centralita.css", "icons.svg", "django_htmx/htmx-2.min.js"):
        assert (await client.get(f"/static/{asset}")).status_code == 200
    async with dial(server.socket_url()) as retell:
        await retell.ask(1, "Quiero poner una reclamación\x00.")
        assert await retell.answer(1)
    await eventually(lambda: school.export("tickets"))
    for path in ("/", "/calls/", f"/calls/{retell.call_id}/", "/tickets/", "/tickets/1/"):
        assert "Quiero poner una reclamación." in (await client.get(path)).text


async def test_a_wheel_takes_a_call_on_postgresql_and_redis(tmp_path):
    uv("build", "--wheel", "--out-dir", tmp_path, ROOT)
    command = install(next(tmp_path.glob("*.whl")), tmp_path)
    with model_server() as model, postgresql() as database_url, redis(tmp_path) as redis_url:
        services = {"DATABASE_URL": database_url, "REDIS_URL": redis_url, **model.environment}
        school = Installation(tmp_path, command, **services)
        school.run("demo")
        with school.serving() as server:
            async with httpx.AsyncClient(base_url=server.url) as client:
                await take_a_call(school, server, client)
                upload = {"files": ("bus.txt", b"El bus sale a las ocho.")}
                token = {"csrfmiddlewaretoken": client.cookies["csrftoken"]}
                await client.post("/knowledge/upload/", files=upload, data=token)
            await eventually(lambda: "bus.txt" in str(school.export("passages")), timeout_s=120)
    assert "Traceback" not in server.log
    assert not (school.data / "centralita.sqlite3").exists()
    assert not (school.data / "broker").exists()


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="Not a git checkout")
async def test_a_git_address_installs_and_takes_a_call(tmp_path):
    command = install(f"git+{ROOT.as_uri()}", tmp_path)
    with model_server() as model:
        school = Installation(tmp_path, command, **model.environment)
        where = school.run("shell", "--no-imports", "-c", "import agents; print(agents.__file__)")
        assert where.stdout.startswith(os.fspath(tmp_path))
        school.create_agent()
        with school.serving() as server:
            async with httpx.AsyncClient(base_url=server.url) as client:
                await take_a_call(school, server, client)


def test_the_pinned_versions_are_plain_names_and_numbers():
    lines = (ROOT / "constraints.txt").read_text().splitlines()[1:]
    assert [line for line in lines if "==" not in line or set(line) & set("@/+ ")] == []
