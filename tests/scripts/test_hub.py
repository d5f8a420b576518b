"""The hub that docs/hub.md sets up, over HTTPS on loopback, with two students in real Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest
import requests
from browsers import chromium, expect, shoot
from helpers import NOTEBOOKS, ROOT

pytest.importorskip("jupyterhub", reason="needs the hub extra")
PROGRAMS = ["bwrap", "configurable-http-proxy", "openssl"]
needs_programs = pytest.mark.skipif(not all(map(shutil.which, PROGRAMS)), reason=f"needs {', '.join(PROGRAMS)}")
pytestmark = [pytest.mark.slow, needs_programs]

SETTINGS = """
c.JupyterHub.port = {}
c.JupyterHub.hub_port = {}
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{}"
c.JupyterHub.ssl_cert = "hub/certificate.pem"
c.JupyterHub.ssl_key = "hub/key.pem"
c.Spawner.environment.update(dict(CLASS="autumn"))
"""


class Hub(NamedTuple):
    url: str
    folder: Path
    passwords: dict
    pid: int


def enrol(folder, *names):
    command = [sys.executable, ROOT / "scripts/hub/students.py", *names]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def passwords_of(done):
    assert done.returncode == 0, done.stderr
    return dict(line.split() for line in done.stdout.splitlines())


def set_up(top):
    """Steps 2 and 4."""
    passwords = passwords_of(enrol(top, "student-1", "student-2"))
    certificate = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out certificate.pem"
    subprocess.run(certificate.split(), cwd=top / "hub", check=True, capture_output=True)
    ports = free_ports(3)
    (top / "hub/settings.py").write_text(SETTINGS.format(*ports))
    (top / "hub/shared").mkdir()
    (top / "hub/shared/class.json").write_text("{}")
    return Hub(f"https://127.0.0.1:{ports[0]}", top / "hub", passwords, 0)


@contextmanager
def running(hub):
    top = hub.folder.parent
    with open(top / "log", "w") as log:
        command = [sys.executable, "-m", "jupyterhub", "--config", ROOT / "scripts/hub/jupyterhub_config.py"]
        process = subprocess.Popen(command, cwd=top, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    try:
        for _ in range(600):
            if process.poll() is not None or "is now running" in (top / "log").read_text():
                break
            time.sleep(0.2)
        assert "is now running" in (top / "log").read_text(), (top / "log").read_text()
        yield hub._replace(pid=process.pid)
    finally:
        process.terminate()  # the hub stops its proxy and the students' servers
        process.wait(120)


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    with running(set_up(tmp_path_factory.mktemp("class"))) as hub:
        yield hub


@pytest.fixture(scope="module")
def new_page():
    with chromium(ignore_https_errors=True) as new_page:
        yield new_page


def log_in(page, hub, name, password):
    page.goto(hub.url)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    return page


def run_lesson(page):
    expect(page.get_by_text("| Idle")).to_be_visible(timeout=300_000)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    expect(page.get_by_text("| Busy")).to_be_visible()
    expect(page.get_by_text("| Idle")).to_be_visible(timeout=300_000)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)


def run_new_cell(page, code):
    page.locator(".jp-Notebook-footer").click()
    cell = page.locator(".jp-CodeCell.jp-mod-active")
    cell.locator(".cm-content").fill(code)
    page.keyboard.press("Control+Enter")
    return cell.locator(".jp-OutputArea-output")


def print_memory(hub):
    """The figures in docs/hub.md, which pytest -s shows: resident memory, in which shared libraries count in full."""
    top = psutil.Process(hub.pid)
    for process in [top, *top.children(recursive=True)]:
        print(f"{process.memory_info().rss / 1e6:5.0f} MB", *process.cmdline()[:4])


def test_only_a_students_own_password_lets_them_in(hub, new_page):
    page = new_page()
    for name, password in [("student-1", hub.passwords["student-2"]), ("student-3", hub.passwords["student-1"])]:
        log_in(page, hub, name, password)
        expect(page.get_by_text("Invalid username or password")).to_be_visible()
    shoot(page, "hub_login")
    assert hub.passwords["student-1"] not in (hub.folder / "passwords/student-1").read_text()


def test_two_students_each_run_a_lesson_and_its_widget_in_a_copy_of_their_own(hub, new_page):
    pages = {name: log_in(new_page(), hub, name.title(), password) for name, password in hub.passwords.items()}
    for name, page in pages.items():
        run_lesson(page)
        question = f"""import os, psutil, totlab
from ipykernel import get_connection_info
print({name!r}, os.environ["CLASS"], os.listdir({str(hub.folder)!r}), get_connection_info(unpack=True)["transport"],
psutil.pid_exists({hub.pid}), os.access(totlab.__file__, os.W_OK), os.access("{hub.folder}/shared", os.W_OK))"""
        expect(run_new_cell(page, question)).to_have_text(f"{name} autumn ['shared'] ipc False False False")
        page.keyboard.press("Control+s")
        expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)

        page.locator(".jp-CodeCell", has_text="live(").last.evaluate("cell => cell.scrollIntoView()")
        widget = page.locator(".widget-vbox").first
        before = widget.locator("img").get_attribute("src")
        widget.locator(".noUi-handle").press("ArrowRight")
        expect(widget.locator("img")).not_to_have_attribute("src", before)
        shoot(page, f"hub_{name}")

    for name in pages:
        lessons = sorted(hub.folder.glob(f"homes/{name}/totlab-course/notebooks/*.ipynb"))
        assert [lesson.name for lesson in lessons] == [lesson.name for lesson in NOTEBOOKS]
        assert [other for other in pages if f"{other} autumn" in lessons[0].read_text()] == [name]

    print_memory(hub)
    pages["student-1"].goto(f"{hub.url}/user/student-2/lab")
    expect(pages["student-1"].get_by_text("403")).to_be_visible()


class Student:
    """What a student who has logged in holds: a session's cookies, and a token that they made."""

    def __init__(self, hub, name, password):
        self.hub = hub
        self.name = name
        self.password = password
        self.session = requests.Session()
        self.client = requests.Session()
        for session in (self.session, self.client):
            session.verify = session.trust_env = False
        assert self.log_in(self.session) == 302
        login = {"auth": {"username": name, "password": password}}
        token = self.client.post(f"{hub.url}/hub/api/users/{name}/tokens", json=login).json()["token"]
        self.client.headers["Authorization"] = f"token {token}"
        assert self.known() == (True, True)

    def log_in(self, session):
        session.get(f"{self.hub.url}/hub/login")
        form = {"username": self.name, "password": self.password, "_xsrf": session.cookies.get("_xsrf", path="/hub/")}
        return session.post(f"{self.hub.url}/hub/login", form, allow_redirects=False).status_code

    def known(self):
        """Whether the hub accepts the session, and the token."""
        home = self.session.get(f"{self.hub.url}/hub/home", allow_redirects=False)
        return home.status_code == 200, self.client.get(f"{self.hub.url}/hub/api/user").ok

    def start_server(self):
        started = self.client.post(f"{self.hub.url}/hub/api/users/{self.name}/server").ok
        return (
            started
            and '"ready": true' in self.client.get(f"{self.hub.url}/hub/api/users/{self.name}/server/progress").text
        )

    def reaches_files(self):
        """Whether the session opens JupyterLab, and the token lists the student's files."""
        lab = self.session.get(f"{self.hub.url}/user/{self.name}/lab")
        files = self.client.get(f"{self.hub.url}/user/{self.name}/api/contents")
        return "jupyter-config-data" in lab.text, "totlab-course" in files.text

    def processes(self):
        home = str(self.hub.folder / "homes" / self.name)
        sandboxes = [process for process in psutil.Process(self.hub.pid).children() if home in process.cmdline()]
        return [process for sandbox in sandboxes for process in sandbox.children(recursive=True)]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.filterwarnings("ignore:Unverified HTTPS")
@pytest.mark.parametrize("options", [["--remove"], []], ids=["removed", "reset"])
def test_one_command_ends_a_students_session_server_and_token(hub, options):
    top, name = hub.folder.parent, f"leaver-{len(options)}"
    student = Student(hub, name, passwords_of(enrol(top, name))[name])
    classmate = Student(hub, "student-2", hub.passwords["student-2"])
    assert student.start_server() and student.reaches_files() == (True, True)
    assert student.client.post(f"{hub.url}/user/{name}/api/kernels").ok
    processes = student.processes()
    assert any("ipykernel_launcher" in process.cmdline() for process in processes)
    (work := hub.folder / "homes" / name / "work.txt").write_text("mine")

    printed = passwords_of(enrol(top, *options, name.title()))[name]
    psutil.wait_procs(processes, 5)
    assert all(map(has_ended, processes))
    assert student.known() == student.reaches_files() == (False, False) and not student.start_server()
    assert student.log_in(student.session) == 403
    assert classmate.known() == (True, True) and work.read_text() == "mine"
    if options:
        assert printed == "removed" and not (hub.folder / "passwords" / name).exists()
    else:
        again = Student(hub, name, printed)
        assert again.start_server() and again.reaches_files() == (True, True)
        assert student.known() == student.reaches_files() == (False, False)


@pytest.mark.filterwarnings("ignore:Unverified HTTPS")
def test_access_ends_as_well_while_the_hub_is_stopped(tmp_path):
    with running(set_up(tmp_path)) as hub:
        passwords = hub.passwords | passwords_of(enrol(tmp_path, "student-3"))
        stays, removed, reset = (Student(hub, *login) for login in passwords.items())
    passwords_of(enrol(tmp_path, "--remove", removed.name))
    new = passwords_of(enrol(tmp_path, reset.name))
    with running(hub):
        Student(hub, reset.name, new[reset.name])  # in the database, they get the id that the removed student had
        assert (stays.known(), removed.known(), reset.known()) == ((True, True), (False, False), (False, False))


def test_a_hub_that_cannot_be_asked_is_reported(tmp_path):
    passwords_of(enrol(tmp_path, "student-1"))
    (tmp_path / "hub/proxy.pid").write_text(str(os.getpid()))  # a hub is running, and has left no address
    done = enrol(tmp_path, "--remove", "student-1")
    assert (done.returncode, done.stdout) == (1, "") and "student-1 may still have access" in done.stderr


@pytest.mark.parametrize("names", [["student-1", "../x"], ["student-1", "Student-1"], [], ["--remove", "student-1"]])
def test_a_faulty_class_list_changes_nothing(tmp_path, names):
    done = enrol(tmp_path, *names)
    assert done.returncode and "Traceback" not in done.stderr and not list(tmp_path.iterdir())
