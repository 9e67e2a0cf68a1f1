"""Headless Chromium, driven through its DevTools pipe, on a folder that is served on loopback."""

import base64
import fcntl
import functools
import http.server
import json
import os
import select
import subprocess
import threading
import time

PATIENCE = 120
FLAGS = ("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--remote-debugging-pipe")


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


class Browser:
    """It is closed with the test. `lines` holds what the page has written to the console."""

    def __init__(self, test, folder, width, height):
        self.lines, self.unread, self.count, self.session = [], b"", 0, {}
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=folder))
        self.address = f"http://127.0.0.1:{server.server_port}/"
        self.start(test)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        test.addCleanup(server.server_close)
        test.addCleanup(server.shutdown)
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Runtime.enable")
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def start(self, test):
        (its_input, self.output), (self.input, its_output) = os.pipe(), os.pipe()

        def place_pipes():
            copies = [fcntl.fcntl(each, fcntl.F_DUPFD_CLOEXEC, 5) for each in (its_input, its_output)]
            for number, copy in enumerate(copies, 3):
                os.dup2(copy, number)

        flags = [*FLAGS, f"--user-data-dir={test.scratch / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
        self.process = subprocess.Popen([os.environ.get("CHROMIUM", "chromium"), *flags], preexec_fn=place_pipes,
                                        close_fds=False, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        os.close(its_input)
        os.close(its_output)
        test.addCleanup(self.close)

    def close(self):
        """It ends when its pipe does. Its helpers share its output, so all have gone once that is closed."""
        os.close(self.output)
        try:
            self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()
            os.close(self.input)

    def receive(self):
        while b"\0" not in self.unread:
            more = select.select([self.input], [], [], PATIENCE)[0] and os.read(self.input, 1 << 20)
            assert more, f"Chromium says no more; the console has {self.lines}"
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        if message.get("method") == "Runtime.consoleAPICalled":
            self.lines += [each.get("value", each.get("description")) for each in message["params"]["args"]]
        return message

    def call(self, method, **parameters):
        self.count += 1
        os.write(self.output, json.dumps({"id": self.count, "method": method, "params": parameters, **self.session}).encode() + b"\0")
        while (message := self.receive()).get("id") != self.count:
            pass
        assert "result" in message, message
        return message["result"]

    def open(self, query=""):
        self.lines.clear()
        self.call("Page.navigate", url=self.address + query)

    def next_line(self):
        deadline = time.monotonic() + PATIENCE
        while not self.lines:
            assert time.monotonic() < deadline, "the page prints nothing"
            self.receive()
        return self.lines.pop(0)

    def evaluate(self, expression):
        return self.call("Runtime.evaluate", expression=expression, awaitPromise=True)["result"].get("value")

    def keys(self, *changes):
        """Each is "+" or "-" and a KeyboardEvent's code."""
        for change in changes:
            self.call("Input.dispatchKeyEvent", type="keyDown" if change[0] == "+" else "keyUp", code=change[1:])

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
        return path
