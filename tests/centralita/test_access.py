import pytest

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("path", ["/", "/tickets/", "/calls/", "/knowledge/", "/agents/"])
def test_an_empty_installation_says_what_to_do(admin_client, path):
    assert 'class="empty"' in admin_client.get(path).text


def test_a_process_with_no_model_is_alive_but_not_ready(client):
    probes = [
        client.get(path, headers={"Host": "monitor.example"}) for path in ("/healthz", "/readyz")
    ]
    assert [probe.status_code for probe in probes] == [200, 503]


def test_a_user_changes_their_own_password_and_stays_signed_in(admin_client, admin_user):
    new = {"new_password1": "otra-clave-larga", "new_password2": "otra-clave-larga"}
    admin_client.post("/settings/", {"old_password": "password", **new})
    admin_user.refresh_from_db()
    assert admin_user.check_password("otra-clave-larga")
    assert admin_client.get("/").status_code == 200


def test_a_user_sets_their_own_email_address_with_their_password(admin_client, admin_user):
    good, before = "marta@example.com", admin_user.email
    refused = [(good, ""), (good, "otra"), ("marta@", "password"), ("a/b@example.com", "password")]
    for address, password in refused:
        page = admin_client.post("/settings/", {"own_email": address, "password": password}).text
        assert (page.count('class="errorlist'), f'value="{address}"' in page) == (1, True)
        admin_user.refresh_from_db()
        assert admin_user.email == before
    admin_client.post("/settings/", {"own_email": good, "password": "password"})
    admin_user.refresh_from_db()
    assert admin_user.email == good
