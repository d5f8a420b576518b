"""Print a new password for each named student, or remove them. Either way their sessions, server and tokens end."""

import argparse
import re
import secrets
import sqlite3
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import psutil
from jupyter_server.auth.security import passwd

from totlab.support.files import write_whole

HUB = Path("hub")


def end_access(name: str) -> None:
    """Delete the hub's record of a student, to which all their cookies and tokens refer. Their files stay."""
    if (HUB / "proxy.pid").exists() and psutil.pid_exists(int((HUB / "proxy.pid").read_text())):
        url, token = (HUB / "api").read_text().split()
        for path in (f"users/{name}/server", f"users/{name}"):
            request = Request(f"{url}/{path}", headers={"Authorization": f"token {token}"}, method="DELETE")
            try:
                build_opener(ProxyHandler({})).open(request, timeout=60).close()
            except HTTPError as error:
                if error.code != 404:  # they have never logged in
                    raise
    elif (HUB / "jupyterhub.sqlite").exists():
        with sqlite3.connect(HUB / "jupyterhub.sqlite") as database:
            database.execute("PRAGMA foreign_keys = ON")
            database.execute("DELETE FROM users WHERE name = ?", [name])


def main(names: list[str], remove: bool) -> None:
    for name in names:
        if not re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,63}", name):
            sys.exit(f"{name!r} cannot be a login. Use up to 64 of a-z, 0-9 and . _ -, with a letter or a digit first.")
        if names.count(name) > 1:
            sys.exit(f"{name} is named twice. Each student needs a login of their own.")
        if remove and not any((HUB / folder / name).exists() for folder in ("passwords", "homes")):
            sys.exit(f"Nobody was removed, since {HUB.resolve()} has no student {name}.")
    HUB.mkdir(mode=0o700, exist_ok=True)
    (HUB / "passwords").mkdir(exist_ok=True)
    for name in names:
        password = "-".join(secrets.token_hex(2) for _ in range(4))
        write_whole(HUB / "passwords" / name, passwd(password).encode())  # first, so that they cannot log in again
        try:
            end_access(name)
        except (OSError, sqlite3.Error) as error:
            sys.exit(f"{name} may still have access: {error}. Restart the hub, and run this again from {name} on.")
        if remove:
            (HUB / "passwords" / name).unlink()
        print(name, "removed" if remove else password)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", metavar="login", type=lambda name: name.strip().lower())
    parser.add_argument("--remove", action="store_true", help="take away their logins, and keep their files")
    main(**vars(parser.parse_args()))
