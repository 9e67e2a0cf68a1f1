// Stresses bytes and narrow integers: snapshots are written as varints, compressed, expanded and checksummed.
#include <stdint.h>
#include <stdio.h>

enum { ROUNDS = 900, ENTITIES = 2000, BUCKETS = 4096, MOST_BYTES = 32768 };

typedef struct {
    uint8_t bytes[MOST_BYTES];
    uint32_t size;
} Buffer;

static void put_byte(Buffer *buffer, uint32_t value) { buffer->bytes[buffer->size++] = (uint8_t)value; }

static void put_varint(Buffer *buffer, uint32_t value) {
    for (; value >= 128; value /= 128) put_byte(buffer, value % 128 + 128);
    put_byte(buffer, value);
}

static uint32_t get_varint(const Buffer *buffer, uint32_t *at) {
    uint32_t value = 0, scale = 1;
    for (; buffer->bytes[*at] >= 128; scale *= 128) value += (buffer->bytes[(*at)++] - 128u) * scale;
    return value + buffer->bytes[(*at)++] * scale;
}

static void snapshot(uint32_t round, Buffer *out) {
    out->size = 0;
    for (uint32_t id = 0; id < ENTITIES; id++) {
        put_varint(out, id % 7);
        put_varint(out, id % 16 * 300 + round % 3);
        put_varint(out, id % 5 == 0 ? id * round % 100000 : 100);
    }
}

static void compress(const Buffer *in, Buffer *out) {
    const uint8_t *bytes = in->bytes;
    uint32_t latest[BUCKETS] = {0};
    out->size = 0;
    for (uint32_t at = 0; at < in->size;) {
        uint32_t length = 0, from = 0;
        if (at + 3 <= in->size) {
            const uint32_t bucket = (bytes[at] * 961u + bytes[at + 1] * 31u + bytes[at + 2]) % BUCKETS;
            from = latest[bucket];
            latest[bucket] = at;
            while (from < at && at + length < in->size && bytes[from + length] == bytes[at + length]) length++;
        }
        if (length < 3) {
            put_varint(out, bytes[at++] * 2u);
        } else {
            put_varint(out, length * 2 + 1);
            put_varint(out, at - from);
            at += length;
        }
    }
}

static void expand(const Buffer *in, Buffer *out) {
    out->size = 0;
    for (uint32_t at = 0; at < in->size;) {
        const uint32_t code = get_varint(in, &at);
        if (code % 2 == 0) {
            put_byte(out, code / 2);
            continue;
        }
        const uint32_t from = out->size - get_varint(in, &at);
        for (uint32_t i = 0; i < code / 2; i++) put_byte(out, out->bytes[from + i]);
    }
}

int main(void) {
    static Buffer plain, packed;
    uint32_t packed_size = 0, checksum = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        snapshot(round, &plain);
        compress(&plain, &packed);
        packed_size += packed.size;
        expand(&packed, &plain);
        for (uint32_t at = 0; at < plain.size;) checksum = (checksum * 31 + get_varint(&plain, &at)) % 1000003;
    }
    printf("packets %u %u\n", packed_size, checksum);
}
