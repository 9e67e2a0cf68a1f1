"""When the system refuses memory, a script gets an exception, and goes on once it has let go of what it held."""

from harness import CHERUB, MODES, CherubTest

LARGE_REQUESTS = [
    'string text = "0123456789abcdef"; while (true) text += text;',
    "array<double> numbers(1); while (true) numbers.resize(numbers.length() * 2);",
]
SMALL_REQUESTS = [
    "Link@ head; while (true) { Link link; @link.next = head; @head = link; }",
    "array<string> texts(100000); for (uint i = 0; true; i++) texts[i].resize(100000);",
    "dictionary table; string key; key.resize(10000); for (int i = 0; true; i++) table[key + i] = i;",
]


class OutOfMemory(CherubTest):
    def test_each_kind_of_allocation_fails_with_an_exception(self):
        # AddressSanitizer cannot start in a small address space. Its own limit is on single requests.
        is_sanitized = b"__asan_init" in CHERUB.read_bytes()
        limit = "true" if is_sanitized else "ulimit -v 400000"
        options = {"ASAN_OPTIONS": "allocator_may_return_null=1:max_allocation_size_mb=64"}
        hogs = LARGE_REQUESTS + ([] if is_sanitized else SMALL_REQUESTS)
        for hog in hogs:
            source = f"""
                class Link {{ Link@ next; vec3 a, b, c, d, e, f, g, h; }}
                void main() {{
                    try {{ {hog} }} catch {{ println(getExceptionInfo()); }}
                    array<string> after(1000, "a string that is too long for any small buffer");
                    println("" + after.length());
                }}
            """
            script = self.project({"hog.as": source}) / "hog.as"
            for mode in MODES:
                with self.subTest(hog=hog, mode=mode):
                    command = [CHERUB, "exec", "--mode", mode, script]
                    result = self.command("sh", "-c", f'{limit} && exec "$@"', "sh", *command, env=options)
                    self.assertEqual(result.stdout, "Out of memory\n1000\n")
