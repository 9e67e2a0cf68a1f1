"""Just enough PNG for tests: eight-bit RGB or RGBA, with no interlacing."""

import struct
import zlib


def png(*rows):
    """The file for rows of "rrggbbaa"."""

    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    lines = b"".join(b"\0" + bytes.fromhex("".join(row)) for row in rows)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(lines)) + chunk(b"IEND", b"")


def predict(method, left, above, corner):
    if method == 4:
        return min((left, above, corner), key=lambda each: abs(left + above - corner - each))
    return (0, left, above, (left + above) // 2)[method]


class Picture:
    """`picture[x, y]` is one letter for the colour: K, R, G, Y, B, M, C or W, or `?` for one in between."""

    def __init__(self, path):
        file, packed, place = path.read_bytes(), b"", 8
        self.size = width, height = struct.unpack(">II", file[16:24])
        while place < len(file):
            length, kind = struct.unpack(">I4s", file[place : place + 8])
            packed += file[place + 8 : place + 8 + length] * (kind == b"IDAT")
            place += length + 12
        self.depth = depth = 3 if file[25] == 2 else 4
        data, pitch = zlib.decompress(packed), depth * width + 1
        self.rows, above = [], bytes(pitch + 3)
        for y in range(height):
            row = bytearray(depth) + data[y * pitch + 1 : (y + 1) * pitch]
            for i in range(depth, len(row)):
                row[i] = (row[i] + predict(data[y * pitch], row[i - depth], above[i], above[i - depth])) % 256
            self.rows.append(row[depth:])
            above = row

    def __getitem__(self, place):
        parts = self.rows[place[1]][self.depth * place[0] :][:3]
        if any(60 < part < 195 for part in parts):
            return "?"
        return "KRGYBMCW"[sum(1 << i for i, part in enumerate(parts) if part > 127)]

    def at(self, *places):
        return "".join(self[place] for place in places)
