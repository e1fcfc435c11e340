"""Recognise the files that exist to hold credentials. Only their names are kept."""

from __future__ import annotations

import re

from kengraph.model import paths
from kengraph.model.text_files import TextKind, is_template, suffix_of, text_kind

_DATA_SUFFIX = r"(\.(json|ya?ml|toml|ini|cfg|conf|config|properties|xml|csv|txt|enc|bak|old|local))*"
_NAME = re.compile(
    r"(?i)\.(npmrc|yarnrc|pypirc|dockercfg|s3cfg|boto|my\.cnf|mylogin\.cnf|authinfo|msmtprc|terraformrc|\w+_history)"
    r"|.*\.(tfstate|tfvars)(\..+)?|.*\.(htpasswd|htdigest|keytab|ovpn|publishsettings|har|secrets?|token|jwk)"
    r"|htpasswd|shadow|auth\.json|pgpass\.conf|rclone\.conf|\.dev\.vars(\..+)?"
    r"|(.*[._-])?(credentials?|creds|secrets?|kubeconfig|service[_-]?account(key)?|adminsdk)([._-].*)?"
    rf"|(.*[._-])?(pass|passwd|passwords?|passphrase|tokens?|(api|access|secret|private|master)[_-]?keys?){_DATA_SUFFIX}"
)
_FOLDER = re.compile(
    r"(?i)(^|/)(\.?secrets?|\.?credentials|\.aws|\.azure|\.ssh|\.gnupg|\.kube)/|\.docker/config\.json$"
)


def is_credential_file(path: str) -> bool:
    """Judge a file that is not code or a note. A page such as `secrets/show.html` is only about credentials."""
    if is_page(path):
        return False
    return bool(_NAME.fullmatch(paths.base_name(path)) or _FOLDER.search(path))


def is_page(path: str) -> bool:
    """Whether a file is a template of something other than configuration, unlike `database.yml.erb`."""
    inner = paths.without_suffix(path)
    return is_template(path) and text_kind(inner) != TextKind.CONFIG and suffix_of(inner) != ".env"
