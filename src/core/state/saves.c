/* A save game: an image behind a header that says what it is and that it is whole. */
#include "core/state/image.h"

#define MAGIC "\211Cherub\n"

enum { VERSION = 1, VERSION_AT = 8, SIZE_AT = 12, CHECKSUM_AT = 16, HEADER_SIZE = 20, LARGEST_SAVE = INT32_MAX };

static uint32_t word_at(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static void set_word(uint8_t *bytes, uint32_t word) {
    for (int i = 0; i < 4; i++) bytes[i] = (uint8_t)(word >> 8 * i);
}

/* FNV-1a, which notices any change to one byte. */
static uint32_t checksum_of(const image_bytes *save) {
    uint32_t hash = 2166136261u;
    for (size_t i = HEADER_SIZE; i < save->size; i++) hash = (hash ^ save->data[i]) * 16777619u;
    return hash;
}

static void refuse(chb_context *cx, const char *name, const char *problem) {
    chb_raise_joined(cx, (const char *const[]){"The save '", name, "' ", problem, NULL});
}

bool chb_state_save(chb_context *cx, const chb_storage *storage, const char *name) {
    if (!chb_image_check_idle(cx)) return false;
    /* A guest writes all the objects that it holds, and could refuse the save for one that is garbage. */
    if (cx->guest) chb_collect(cx);
    chb_image_writer writer = {.cx = cx};
    image_bytes save = {0};
    chb_image_add(cx, &save, (const char[HEADER_SIZE]){MAGIC}, HEADER_SIZE);
    if (chb_image_write(&writer, &save)) {
        set_word(save.data + VERSION_AT, VERSION);
        set_word(save.data + SIZE_AT, (uint32_t)save.size);
        set_word(save.data + CHECKSUM_AT, checksum_of(&save));
        if (save.size > LARGEST_SAVE)
            refuse(cx, name, "would be larger than 2 GB");
        else if (!storage->write(storage->user, name, save.data, save.size))
            refuse(cx, name, "could not be written");
    }
    chb_image_free_bytes(cx, &save);
    chb_image_free_writer(&writer);
    return !cx->failed;
}

/* The header comes first, so that a large file of another kind is not read. */
static const char *fetch(chb_context *cx, const chb_storage *storage, const char *name, image_bytes *save) {
    uint8_t header[HEADER_SIZE] = {0};
    const size_t size = storage->read(storage->user, name, header, sizeof header);
    if (!size) return "does not exist, or is empty";
    if (memcmp(header, MAGIC, size < VERSION_AT ? size : VERSION_AT) != 0) return "is not a saved game";
    if (size < HEADER_SIZE) return "is cut short";
    if (word_at(header + VERSION_AT) != VERSION) return "was written by another version of Cherub";
    if (size < word_at(header + SIZE_AT)) return "is cut short";
    if (size > word_at(header + SIZE_AT) || size > LARGEST_SAVE) return "is damaged";
    if (!(save->data = chb_host_reallocate(cx, NULL, 0, size))) return "does not fit in memory";
    save->size = save->capacity = size;
    const bool is_whole = storage->read(storage->user, name, save->data, size) == size;
    return is_whole && checksum_of(save) == word_at(header + CHECKSUM_AT) ? NULL : "is damaged";
}

bool chb_state_load(chb_context *cx, const chb_storage *storage, const char *name) {
    if (!chb_image_check_idle(cx)) return false;
    image_bytes save = {0};
    const char *problem = fetch(cx, storage, name, &save);
    if (problem) {
        refuse(cx, name, problem);
    } else {
        const chb_transfer_desc desc = {.user = storage->user, .note = storage->note, .event = "OnSaveLoaded"};
        chb_image_settle(cx);
        chb_image_restore(
            &(chb_image_reader){.cx = cx, .at = save.data + HEADER_SIZE, .end = save.data + save.size, .desc = &desc});
    }
    chb_image_free_bytes(cx, &save);
    return !cx->failed;
}
