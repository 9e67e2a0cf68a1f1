// Stresses bytes and narrow integers: snapshots are written as varints, compressed, expanded and checksummed.
const int ROUNDS = 900;
const int ENTITIES = 2000;
const uint BUCKETS = 4096;

class Writer {
    array<uint8> bytes;

    void byte(uint value) { bytes.insertLast(uint8(value)); }
    void varint(uint value) {
        for (; value >= 128; value /= 128) byte(value % 128 + 128);
        byte(value);
    }
}

class Reader {
    const array<uint8>@ bytes;
    uint at;

    Reader(const array<uint8>@ source) { @bytes = source; }
    bool get_isDone() const property { return at == bytes.length(); }
    uint varint() {
        uint value = 0, scale = 1;
        for (; bytes[at] >= 128; scale *= 128) value += (bytes[at++] - 128) * scale;
        return value + bytes[at++] * scale;
    }
}

Writer@ snapshot(int round) {
    Writer writer;
    for (int id = 0; id < ENTITIES; id++) {
        writer.varint(id % 7);
        writer.varint(id % 16 * 300 + round % 3);
        writer.varint(id % 5 == 0 ? id * round % 100000 : 100);
    }
    return writer;
}

Writer@ compress(const array<uint8> &in bytes) {
    Writer writer;
    array<uint> latest(BUCKETS);
    for (uint at = 0; at < bytes.length();) {
        uint length = 0, from = 0;
        if (at + 3 <= bytes.length()) {
            uint bucket = (bytes[at] * 961 + bytes[at + 1] * 31 + bytes[at + 2]) % BUCKETS;
            from = latest[bucket];
            latest[bucket] = at;
            while (from < at && at + length < bytes.length() && bytes[from + length] == bytes[at + length]) length++;
        }
        if (length < 3) {
            writer.varint(bytes[at++] * 2);
        } else {
            writer.varint(length * 2 + 1);
            writer.varint(at - from);
            at += length;
        }
    }
    return writer;
}

Writer@ expand(Reader@ reader) {
    Writer writer;
    while (!reader.isDone) {
        uint code = reader.varint();
        if (code % 2 == 0) {
            writer.byte(code / 2);
            continue;
        }
        uint from = writer.bytes.length() - reader.varint();
        for (uint i = 0; i < code / 2; i++) writer.byte(writer.bytes[from + i]);
    }
    return writer;
}

void main() {
    uint packedSize = 0, checksum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Writer@ packed = compress(snapshot(round).bytes);
        packedSize += packed.bytes.length();
        Reader reader(expand(Reader(packed.bytes)).bytes);
        while (!reader.isDone) checksum = (checksum * 31 + reader.varint()) % 1000003;
    }
    println("packets " + packedSize + " " + checksum);
}
