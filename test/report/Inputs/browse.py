"""Opens a page in headless Chromium, follows a script, and prints what that passes to say().

usage: browse.py PAGE SCRIPT

The script is JavaScript, with the functions of user.js. A line such as `@reload` or `@key End`
calls a method of User, for what no script in a page can do. An error in the page fails the run.
"""

import base64
import fcntl
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path


class Browser:
    """Speaks the DevTools protocol, which Chromium reads from descriptor 3 and writes to 4."""

    def __init__(self, profile):
        (commands, self.commands), (self.replies, replies) = os.pipe(), os.pipe()
        self.unread, self.events, self.session = b"", [], {}

        def connect():
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (commands, replies)]
            for number, end in enumerate(ends, 3):
                os.dup2(end, number)

        flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
            --disable-background-networking --disable-component-update --remote-debugging-pipe"""
        command = [os.environ.get("CHROMIUM", "chromium"), *flags.split()]
        command += [f"--user-data-dir={profile}"] + ["--no-sandbox"] * (os.geteuid() == 0)
        self.process = subprocess.Popen(
            command, preexec_fn=connect, close_fds=False, stderr=subprocess.DEVNULL
        )
        os.close(commands)
        os.close(replies)
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            self.unread += os.read(self.replies, 1 << 20) or sys.exit("Chromium has stopped")
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        method, details = message.get("method"), message.get("params")
        if "error" in message or method in ("Runtime.exceptionThrown", "Log.entryAdded"):
            sys.exit(f"error: {message}")
        if method == "Runtime.consoleAPICalled":
            print(details["args"][0]["value"])
        self.events.append(method)
        return message

    def call(self, method, **params):
        message = {"id": 1, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(message).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            pass
        return reply["result"]

    def navigate(self, method, **params):
        self.events.clear()
        self.call(method, **params)
        while "Page.frameStoppedLoading" not in self.events:
            self.receive()

    def evaluate(self, code):
        result = self.call("Runtime.evaluate", expression=code, awaitPromise=True)
        if "exceptionDetails" in result:
            sys.exit(f"error: {result['result'].get('description')}")
        return result["result"].get("value")

    def close(self):
        os.close(self.commands)
        self.process.wait()


class User:
    def __init__(self, browser):
        self.browser = browser

    def run(self, code):
        helpers = Path(__file__).with_name("user.js").read_text()
        self.browser.evaluate(f"(async () => {{ {helpers}\n{code}\nawait settle(); }})()")

    def open(self, page, fragment=""):
        self.browser.navigate("Page.navigate", url=Path(page).resolve().as_uri() + fragment)

    def reload(self):
        self.browser.navigate("Page.reload")

    def share(self):
        """Opens the address afresh."""
        address = self.browser.evaluate("location.href")
        for url in ("about:blank", address):
            self.browser.navigate("Page.navigate", url=url)

    def back(self):
        history = self.browser.call("Page.getNavigationHistory")
        entry = history["entries"][history["currentIndex"] - 1]
        self.browser.navigate("Page.navigateToHistoryEntry", entryId=entry["id"])

    def key(self, name, times=1):
        for _ in range(int(times)):
            self.browser.call("Input.dispatchKeyEvent", type="keyDown", key=name)

    def resize(self, width, height):
        size = {"width": int(width), "height": int(height), "deviceScaleFactor": 1}
        self.browser.call("Emulation.setDeviceMetricsOverride", mobile=False, **size)

    def screenshot(self, path):
        picture = self.browser.call("Page.captureScreenshot")["data"]
        Path(path).write_bytes(base64.b64decode(picture))


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
    chromium = Browser(directory)
    try:
        user = User(chromium)
        user.resize(1400, 900)
        user.open(sys.argv[1])
        for part in re.split(r"^(@.*)$", Path(sys.argv[2]).read_text(), flags=re.MULTILINE):
            if part.startswith("@"):
                action, *words = part[1:].split()
                getattr(user, action)(*words)
            elif part.strip():
                user.run(part)
    finally:
        chromium.close()
print("finished")
