import json

import pytest

from tests.support.installation import Installation


def read(installation, *names):
    code = f"import json; print(json.dumps([getattr(settings, n) for n in {names}]))"
    shell = ["shell", "--no-imports", "-c", f"from django.conf import settings; {code}"]
    return json.loads(installation.run(*shell).stdout)


def test_each_installation_generates_and_keeps_its_own_secret_key(tmp_path):
    one = Installation(tmp_path)
    other = Installation(tmp_path, CENTRALITA_DATA=str(tmp_path / "other"))
    key, debug = read(one, "SECRET_KEY", "DEBUG")
    assert debug is False
    assert read(one, "SECRET_KEY") == [key] != read(other, "SECRET_KEY")
    assert (one.data / "secret-key").stat().st_mode & 0o077 == 0


def test_the_public_address_is_trusted_and_given_to_retell(tmp_path):
    school = Installation(tmp_path, CENTRALITA_PUBLIC_URL="https://Voz.example.org:8443/")
    hosts, origins = read(school, "ALLOWED_HOSTS", "CSRF_TRUSTED_ORIGINS")
    assert ("voz.example.org" in hosts, origins) == (True, ["https://voz.example.org:8443"])
    school.create_agent()
    assert "wss://voz.example.org:8443/retell/llm/aitana/cts_" in school.run("agents").stdout


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CENTRALITA_ENGINE", "ollama"),
        ("CENTRALITA_PUBLIC_URL", "http://example.org"),
        ("CENTRALITA_PUBLIC_URL", "https://example.org/centralita"),
        ("CENTRALITA_HOLDING_AFTER_S", "soon"),
        ("CENTRALITA_CONTEXT_TOKENS", "12"),
        ("CENTRALITA_VLLM_ARGS", "--fast"),
        ("CENTRALITA_DATA", "/dev/null/data"),
        ("CENTRALITA_TIME_ZONE", "Madrid"),
        ("CENTRALITA_LOG_FORMAT", "xml"),
        ("CENTRALITA_METRICS_TOKEN", "hunter2 with spaces"),
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1/db"),
        ("DATABASE_URL", "user:hunter2@nowhere"),
    ],
)
def test_a_bad_variable_is_named(tmp_path, name, value):
    done = Installation(tmp_path, **{name: value}).run("agents", check=False)
    assert done.returncode == 1
    assert done.stderr.startswith(f"centralita: {name}")
    assert "hunter2" not in done.stderr


def test_with_no_command_ours_are_listed_with_their_purpose(tmp_path):
    listed = Installation(tmp_path).run().stdout
    assert "restore        Restore a backup" in listed
    assert "flush" not in listed
