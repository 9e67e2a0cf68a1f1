"""Who may talk to the server, what it may touch, and that no edit is lost."""

import json
import os
import shutil
import socket
from pathlib import Path

from client import MAIN, EditorTest, Tab, entity, scene, wait_for
from harness import user_files

TYPED = scene({"name": "Nameless"}, entity(2, "B"), entity(3, "C"), entity(4, "D"))
CALL = json.dumps({"method": "session.get", "params": {}})


class Access(EditorTest):
    def setUp(self):
        super().setUp()
        self.folder = self.project({MAIN: TYPED, "images/dot.png": b"\x89PNG", ".secrets": "hush"}, "my prøject")
        self.tab = self.serve(self.folder)

    def test_it_listens_on_loopback_only_and_on_the_port_that_is_given(self):
        port = self.tab.url.port
        sockets = [
            line.split()
            for table in ("tcp", "tcp6")
            if (path := Path("/proc/net", table)).exists()
            for line in path.read_text().splitlines()
        ]
        self.assertEqual(
            [each[1] for each in sockets if each[1].endswith(f":{port:04X}") and each[3] == "0A"],
            [f"0100007F:{port:04X}"],
        )
        self.assertIn(f"127.0.0.1:{port}", self.cherub("edit", self.folder, "--port", port, status=2).stderr)
        self.assertIn("not a project", self.cherub("edit", self.scratch / "nowhere", status=2).stderr)

    def test_every_request_needs_the_token_and_the_right_host_and_origin(self):
        tab, token, port = self.tab, self.tab.url.path, self.tab.url.port
        self.assertRegex(token, "^/[0-9a-f]{32}/$")
        other = self.serve(self.folder).url.path
        for method, name, body in ("POST", "api", CALL), ("GET", "events", None), ("GET", "images/dot", None):
            self.assertEqual(tab.http(method, name, body, {"Origin": f"http://127.0.0.1:{port}"}).status, 200)
            for prefix in "/", other, token[:-2] + "/":
                self.assertEqual(tab.http(method, prefix + name, body).status, 403)
            for header in (
                {"Host": f"example.test:{port}"},
                {"Host": "127.0.0.1"},
                {"Origin": "http://example.test"},
                {"Origin": "null"},
                {"Origin": "http://127.0.0.1:1"},
            ):
                self.assertEqual(tab.http(method, name, body, header).status, 403)
        self.assertEqual([tab.http("GET", path).status for path in ("/", "/index.html")], [403, 403])
        self.assertIn("default-src 'self'", tab.http("GET", "").getheader("Content-Security-Policy"))

    def test_no_path_outside_the_project_is_read_or_written(self):
        tab, outside = self.tab, self.project(
            {"main.json": TYPED, "one.json": scene(entity(1, "Secret")), "dot.png": b"\x89PNG"}, "my prøject too"
        )
        (self.folder / "scripts").mkdir()
        for link in "scenes/away", "scripts/away", "images/away", "exports":
            (self.folder / link).symlink_to(outside)
        (self.folder / "scenes/dangling.json").symlink_to(outside / "new.json")
        (self.folder / "scenes/hidden.json").symlink_to("../.secrets")
        before = user_files(outside)
        for name in (
            f"../{outside.name}/main.json",
            str(outside / "main.json"),
            "scenes/away/main.json",
            "scenes/../.secrets",
            "scenes/hidden.json",
        ):
            self.refused("outside the project", tab.call, "file.read", file=name)
            self.refused("outside the project", tab.call, "scene.open", scene=name)
        for name in f"../../{outside.name}/new", "away/new", "dangling":
            self.refused("outside the project", tab.call, "scene.create", name=name)
        for folder in "away", "../..":
            self.refused(
                "outside the project",
                tab.call,
                "class.create",
                name="A",
                language="as",
                parent="Behaviour",
                folder=folder,
            )
        self.refused("outside the project", tab.call, "export.start", target="host")
        for name in (
            "away/dot",
            "../.secrets",
            f"%2e%2e/%2e%2e/{outside.name.replace(' ', '%20').replace('ø', '%C3%B8')}/dot",
        ):
            self.assertEqual(tab.http("GET", f"images/{name}").status, 404)
        self.assertEqual(tab.call("project.files")["files"], [MAIN, "images/dot.png"])
        os.mkfifo(self.folder / "pipe")
        self.refused("not a file", tab.call, "file.read", file="pipe")
        (self.folder / ".cherub-unsaved").symlink_to(outside)
        self.refused("cherub-unsaved", tab.create, "New")
        (self.folder / ".cherub-unsaved").unlink()
        (self.folder / "templates").mkdir()
        (self.folder / "templates/away").symlink_to(outside)
        for name in f"../../{outside.name}/one", str(outside / "one"), "away/one":
            self.refused("", tab.set, "2", None, "template", name)
        self.assertEqual(user_files(outside), before)

    def test_requests_that_are_too_large_or_malformed_are_refused(self):
        tab = self.tab
        self.assertIn(b"result", tab.http("POST", "api", '{"method": "session.get", "params": {}}'.ljust(20 << 20)).body)
        self.assertEqual(tab.http("POST", "api", None, {"Content-Length": str((20 << 20) + 1)}).status, 413)
        with socket.create_connection((tab.url.hostname, tab.url.port)) as connection:
            connection.sendall(f"GET {tab.url.path} HTTP/1.1\r\nPadding: ".encode().ljust(16384, b"x"))
            self.assertRegex(connection.recv(20), b"HTTP/1.. 4")
        for body in "", "[" * 100_000, "null", '{"method": 1}', b'{"method": "\xff", "params": {}}':
            self.assertIn("error", json.loads(tab.http("POST", "api", body).body))

        protocol = (Path(__file__).resolve().parents[2] / "editor/src/protocol.ts").read_text()
        methods = [
            line.split('"')[1]
            for line in protocol.splitlines()
            if '": Request<' in line and "export." not in line and ".start" not in line
        ]
        keys = "entity entities parent before part field path value view offset count expanded reveal search accepts attach class since x heir".split()
        for method in methods:
            for value in None, -1e300, "2", [[]], {"x": "y"}:
                params = {**dict.fromkeys(keys, value), "scene": MAIN, "revision": tab.open()["revision"]}
                for call in params, {**params, "entity": "2"}:
                    self.assertEqual(
                        tab.http("POST", "api", json.dumps({"method": method, "params": call})).status, 200
                    )


class Edits(EditorTest):
    def setUp(self):
        super().setUp()
        self.folder = self.project({MAIN: TYPED})
        self.tab = self.serve(self.folder)

    def saved_names(self):
        return [each["name"] for each in json.loads((self.folder / MAIN).read_text())["entities"]]

    def restart(self):
        self.kill(self.tab)
        shutil.rmtree(self.folder / ".cherub", ignore_errors=True)
        self.tab = self.serve(self.folder)
        return self.tab

    def test_a_second_tab_sees_unsaved_edits_and_cannot_overwrite_what_it_has_not_seen(self):
        first, second = self.tab, Tab(self.tab.url.geturl(), "second")
        seen = second.open()["revision"]
        for name in "Mine", "Still mine":  # a tab need not wait for its own edits
            first.call("field.set", scene=MAIN, revision=seen, entity="2", field="name", value=name)
        for method in "scene.undo", "scene.revert", "scene.save":
            self.assertEqual(self.refused("another tab", second.edit, method), "stale")
        self.refused("another tab", second.set, "2", None, "name", "Theirs")
        self.assertTrue(second.event("scene", lambda event: event["client"] == "first")["state"]["isDirty"])
        second.open()
        self.assertIn("Still mine", second.names())
        second.set("2", None, "name", "Theirs")
        self.refused("another tab", first.call, "scene.undo", scene=MAIN, revision=seen + 2)

    def test_a_file_that_changed_is_followed_unless_there_are_edits_and_then_the_user_chooses(self):
        tab = self.tab
        tab.open()
        self.project({MAIN: scene(entity(2, "Pulled"))})
        self.refused("on disk", tab.set, "2", None, "name", "Blind")
        self.assertEqual(tab.names(), ["Pulled"])
        for choice, expected in ({"method": "scene.revert"}, ["Theirs"]), (
            {"method": "scene.save", "overwrite": True},
            ["Theirs", "Ours"],
        ):
            tab.open()
            tab.create("Ours")
            self.project({MAIN: scene(entity(2, "Theirs" if choice["method"] == "scene.revert" else "Theirs again"))})
            self.assertEqual(self.refused("changed on disk", tab.edit, "scene.save"), "conflict")
            self.assertNotIn("Ours", self.saved_names())
            self.assertFalse(tab.edit(**choice)["state"]["hasConflict"])
            self.assertEqual((tab.names(), self.saved_names()), (expected, expected))

    def test_two_servers_do_not_overwrite_each_other(self):
        other = self.serve(self.folder)
        self.tab.create("Ours")
        other.create("Theirs")
        other.edit("scene.save")
        self.assertEqual(self.refused("changed on disk", self.tab.edit, "scene.save"), "conflict")
        self.assertEqual(self.restart().names()[-2:], ["D", "Ours"])

    def test_unsaved_edits_outlast_a_killed_server_and_the_cache(self):
        tab = self.tab
        nameless = tab.rows()["rows"][0]["id"]
        tab.create("Child", nameless)
        tab.edit("entity.move", entities=["4"], parent=None, before="2")
        tab.edit("entity.delete", entities=["3"])
        tab.create("Regret")
        tab.edit("scene.undo")
        rows = tab.rows(expanded=[nameless])
        self.kill(tab)
        with next(self.folder.glob(".cherub-unsaved/*.edits")).open("a") as journal:
            journal.write('[[2,1.0,{"name":"cut sho')
        tab = self.restart()
        self.assertEqual((tab.call("session.get")["dirtyScenes"], tab.open()["isRecovered"]), ([MAIN], True))
        tab.set("2", None, "active", False)
        tab.set("2", None, "active", True)
        tab = self.restart()
        self.assertEqual((tab.rows(expanded=[nameless]), self.saved_names()), (rows, ["Nameless", "B", "C", "D"]))

        tab.edit("scene.save")
        tab.edit("scene.undo")  # to before the save
        self.assertEqual(self.restart().names(), ["Nameless", "B", "C", "D"])
        self.tab.edit("scene.save")
        self.tab.process.terminate()
        self.tab.process.wait()
        self.assertEqual(list(user_files(self.folder)), [MAIN])

    def test_they_also_outlast_a_change_to_the_file_while_no_server_runs(self):
        self.tab.create("Ours")
        wait_for(
            lambda: any(
                each.stat().st_size == (self.folder / MAIN).stat().st_size
                for each in self.folder.glob(".cherub-unsaved/*.base")
            )
        )
        self.kill(self.tab)
        self.project({MAIN: scene(entity(9, "Theirs"))})
        tab = self.restart()
        self.assertEqual((tab.open()["hasConflict"], tab.names()), (True, ["Nameless", "B", "C", "D", "Ours"]))
        self.refused("changed on disk", tab.edit, "scene.save")

    def test_damaged_edits_are_set_aside_with_a_notice(self):
        self.tab.create("Ours")
        self.kill(self.tab)
        journal = next(self.folder.glob(".cherub-unsaved/*.edits"))
        journal.write_text(journal.read_text() + "]\n[]\n")
        tab = self.restart()
        self.assertEqual(tab.names()[-1], "D")
        self.assertFalse(tab.event("notice", lambda event: "set aside" in event["text"])["isSuccess"])
        self.assertIn("Ours", next(self.folder.glob(".cherub-unsaved/*.damaged")).read_text())

    def test_a_file_that_is_broken_on_disk_is_neither_read_nor_replaced(self):
        self.tab.open()
        self.project({MAIN: "<<<<<<< ours"})
        self.tab.event("scene", lambda event: event["state"]["hasConflict"])
        self.assertEqual(self.tab.names()[0], "Nameless")
        self.refused("changed on disk", self.tab.edit, "scene.save")
        self.project({MAIN: scene(entity(9, "Merged"))})
        wait_for(lambda: self.tab.names() == ["Merged"])
