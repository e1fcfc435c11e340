"""Credential files are not read, and other configuration loses its secret values and nothing else."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from property_support import examples

from kengraph.code.languages.unparsed import UNPARSED
from kengraph.frameworks.file_types import all_languages
from kengraph.notes.suffixes import FORMATS
from kengraph.sources.secrets import without_secrets

KEY = "-----BEGIN RSA PRIVATE KEY-----\nhunter2\n-----END RSA PRIVATE KEY-----"
SECRETS = [
    ("a.yml", "db:\n  password: hunter2 hunter2\n  job: kept"),
    ("a.yml", "password: |\n  hunter2\n\n  hunter2: hunter2\njob: kept"),
    ("a.yml", "api_keys:\n- hunter2\n- 'hunter2'\njob: kept"),
    ("a.yml", "secrets:\n  kept: hunter2"),
    ("a.yml", "db: {password: hunter2, job: kept}"),
    ("a.yml", "password: ${KEPT:-hunter2}\r\njob: kept"),
    ("a.yml", "# secret_key_base: hunter2\nkept:"),
    ("a.yml", "env:\n- name: DB_PASSWORD\n  value: hunter2\n- name: JOB\n  value: kept"),
    ("a.yml", "data:\n  kept: hunter2\n  b: |\n    hunter2\nkind: Secret"),
    ("a.yml", "kind: Secret\nstringData:\n  a: hunter2\n---\nkind: ConfigMap\ndata:\n  a: kept"),
    ("a.yml", "url: postgres://app:hunter2@hunter2@kept/db"),
    ("a.yml", "run: kept --password hunter2 --token=hunter2"),
    ("a.yml", f"kept: |\n{KEY}"),
    ("a.yml.j2", "password: hunter2\njob: kept"),
    ("a.json", '{"clientSecret":"hunter2\\"hunter2","tokens":["hunter2"],"job":"kept"}'),
    ("a.json", '{"Default": "Server=db;Password=hunter2;Database=kept"}'),
    ("a.json", '[{"name": "API_KEY", "value": "hunter2"}, "kept"]'),
    ("a.json", '{"auths": {"kept": {"auth": "hunter2"}}}'),
    ("a.toml", 'token = """\nhunter2\n"""\n[credentials]\nkept = "hunter2"'),
    ("a.ini", "[db]\npwd = hunter2;hunter2\n  hunter2\njob = kept"),
    ("a.properties", "spring.datasource.password=hunter2\\\nhunter2\njob=kept"),
    ("a.xml", '<a><password>hunter2</password><add key="ApiKey" value="hunter2"/><b pwd="hunter2" c="kept"/></a>'),
    ("a.plist", "<key>API_KEY</key>\n<string>hunter2</string><key>kept</key>"),
    ("redis.conf", "requirepass hunter2\ndir kept"),
    ("a.html", '<script>kept({apiKey: "hunter2"})</script>'),
    ("a.csv", f"kept,ghp_{'hunter2' * 5}"),
]


def reduced(path, text):
    return without_secrets(path, text.encode()).decode()


@pytest.mark.parametrize(("path", "text"), SECRETS)
def test_a_secret_goes_and_the_rest_keeps_its_line(path, text):
    once = reduced(path, text)
    assert "hunter2" not in once
    assert ["kept" in line for line in once.split("\n")] == ["kept" in line for line in text.split("\n")]
    assert b"hunter2" not in without_secrets(path, text.encode("utf-16")).replace(b"\0", b"")


@examples(200)
@given(st.lists(st.tuples(st.sampled_from(SECRETS), st.integers(0, 60)), min_size=1, max_size=3))
def test_reducing_again_changes_nothing(pieces):
    text = "".join(text[cut:] for (_, text), cut in pieces)
    once = reduced("a.yml", text)
    assert reduced("a.yml", once) == once
    assert once.count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "nightly: mail.send_digest # café",
        "password_reset: mail.send_reset",
        "token_class: Token",
        "token:\n  issuer: auth.issue",
        "password: ${DB_PASSWORD}",
        "token: ${{ secrets.DEPLOY }}",
        "auth:\n  user: Account",
        "primary_key: id",
        'label: "New password:"\njob: "mail.send"',
        "url: http://localhost:8000/a@b",
    ],
)
def test_what_is_no_secret_stays(text):
    assert reduced("a.yml", text) == text


@pytest.mark.parametrize(
    "path",
    [
        ".npmrc",
        ".pypirc",
        ".htpasswd",
        ".git-credentials",
        ".aws/config",
        "credentials",
        "config/secrets.yml",
        "secrets/db",
        "kubeconfig",
        "service-account.json",
        "a.tfstate.backup",
        "prod.tfvars",
        "password",
        "token",
        "db_password.txt",
        "client_secret_1.json",
    ],
)
def test_a_credential_file_keeps_nothing(path):
    assert reduced(path, "hunter2") == ""


def test_a_page_that_asks_for_a_password_stays_whole():
    page = "{% translate 'New password:' %} {{ form.password }} <a accesskey='U'>{% url 'reset' token=token %}"
    assert reduced("secrets/reset.html", page) == page


def test_text_with_a_private_key_keeps_nothing():
    assert reduced("deploy", f"hunter2\n{KEY}") == ""


def test_code_notes_and_manifests_stay_whole():
    text = 'Title\n=====\n* Item\npassword = "hunter2"\n'
    # A template that shares its suffix with other text loses its secrets, as that text does.
    languages = [language for language in all_languages() if not language.claims]
    suffixes = [*UNPARSED, *FORMATS, ".txt", *(suffix for language in languages for suffix in language.suffixes)]
    manifests = ["package.json", "setup.cfg", "a.csproj", "tsconfig.base.json", "mkdocs.yml", ".kg/graph.json"]
    for path in [*(f"secrets{suffix}" for suffix in suffixes if suffix != ".ipynb"), *manifests]:
        assert reduced(path, text) == text, path
    assert reduced("token", "#!/bin/sh\ntoken=1") == "#!/bin/sh\ntoken=1"


def test_answers_hold_no_secret_and_do_not_name_credential_files(folder):
    folder.write("mail.py", "def send_digest(): ...\n")
    folder.write("jobs.yml", "nightly: mail.send_digest --token=hunter2\n")
    folder.write("credentials.json", '{"send_digest": "hunter2"}')
    answer = folder.kg("callers", "send_digest").stdout
    assert "nightly: mail.send_digest --token=***" in answer
    assert "credentials.json" not in answer + folder.kg("status").stdout
