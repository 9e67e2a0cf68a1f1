/* The reader's smallest steps, none of which trusts the image, and its table of kinds. */
#include "core/state/image.h"

bool chb_image_require(chb_image_reader *reader, bool condition) {
    if (CHB_UNLIKELY(!condition)) chb_raise(reader->cx, "The save is damaged");
    return !reader->cx->failed;
}

bool chb_image_is_reload(const chb_image_reader *reader) { return reader->is_live; }

uint64_t chb_image_get_number(chb_image_reader *reader, uint64_t largest) {
    uint64_t number = 0;
    for (unsigned shift = 0; reader->at < reader->end && shift < 64 && !reader->cx->failed; shift += 7) {
        const uint8_t byte = *reader->at++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte >= 0x80) continue;
        if (number <= largest) return number;
        break;
    }
    chb_image_require(reader, false);
    return 0;
}

uint32_t chb_image_get_count(chb_image_reader *reader) {
    const uint32_t count = (uint32_t)chb_image_get_number(reader, INT32_MAX);
    return chb_image_require(reader, count <= (size_t)(reader->end - reader->at)) ? count : 0;
}

const uint8_t *chb_image_get_bytes(chb_image_reader *reader, size_t size) {
    if (!chb_image_require(reader, size <= (size_t)(reader->end - reader->at))) return NULL;
    reader->at += size;
    return reader->at - size;
}

const char *chb_image_get_text(chb_image_reader *reader) {
    const uint8_t *end = memchr(reader->at, 0, (size_t)(reader->end - reader->at));
    if (!chb_image_require(reader, end)) return "";
    return (const char *)chb_image_get_bytes(reader, (size_t)(end - reader->at) + 1);
}

static image_kind *kind_at(chb_image_reader *reader, uint64_t number, image_form first, image_form last) {
    if (!chb_image_require(reader, number < reader->kind_count)) return NULL;
    image_kind *kind = &reader->kinds[number];
    return chb_image_require(reader, kind->form >= first && kind->form <= last) ? kind : NULL;
}

image_kind *chb_image_get_kind(chb_image_reader *reader, image_form first, image_form last) {
    return kind_at(reader, chb_image_get_number(reader, UINT32_MAX), first, last);
}

const chb_type *chb_image_get_type(chb_image_reader *reader) {
    const image_kind *kind = chb_image_get_kind(reader, IMAGE_BOOL, IMAGE_REFERENCE);
    return kind && !kind->is_gone ? kind->type : NULL;
}

void *chb_image_allocate(chb_image_reader *reader, size_t count, size_t size) {
    return chb_image_take(reader->cx, &reader->arena, count, size);
}

void chb_image_note(chb_image_reader *reader, const char *const *parts) {
    for (; *parts; parts++) chb_image_add(reader->cx, &reader->notes, *parts, strlen(*parts));
    chb_image_add(reader->cx, &reader->notes, "", 1);
}

void chb_image_note_once(chb_image_reader *reader, const chb_arrival *arrival, const char *const *parts) {
    if (!arrival->kind->is_noted && !(arrival->kind->is_gone && arrival->kind->form == IMAGE_CLASS))
        chb_image_note(reader, parts);
    arrival->kind->is_noted = true;
}

static image_kind *get_mention(chb_image_reader *reader, image_kind *outer) {
    const uint64_t number = chb_image_get_number(reader, UINT32_MAX);
    image_kind *kind = number ? kind_at(reader, number - 1, IMAGE_BOOL, IMAGE_REFERENCE) : NULL;
    if (kind && kind->depth >= outer->depth) outer->depth = kind->depth + 1;
    return chb_image_require(reader, outer->depth <= IMAGE_DEEPEST_KIND) ? kind : NULL;
}

static void read_member(chb_image_reader *reader, image_kind *kind, image_member *member) {
    member->name = chb_image_get_text(reader);
    member->id = chb_image_get_text(reader);
    member->kind = get_mention(reader, kind);
    member->value = (int32_t)chb_image_get_number(reader, UINT32_MAX);
    member->has_default = member->value != 0;
    chb_image_require(reader, member->kind || kind->form == IMAGE_ENUM);
}

static void read_kind(chb_image_reader *reader, image_kind *kind) {
    kind->form = (image_form)chb_image_get_number(reader, IMAGE_GLOBALS);
    kind->flags = (uint32_t)chb_image_get_number(reader, UINT32_MAX);
    kind->fingerprint = (uint32_t)chb_image_get_number(reader, UINT32_MAX);
    kind->element = get_mention(reader, kind);
    kind->funcdef = get_mention(reader, kind);
    kind->member_count = chb_image_get_count(reader);
    kind->name = chb_image_get_text(reader);
    kind->id = chb_image_get_text(reader);
    kind->module = chb_image_get_text(reader);
    kind->members = IMAGE_NEW(reader, image_member, kind->member_count);
    for (uint32_t i = 0; i < kind->member_count && !reader->cx->failed; i++)
        read_member(reader, kind, &kind->members[i]);
    chb_image_require(reader, kind->element || (kind->form != IMAGE_ARRAY && kind->form != IMAGE_WEAK));
    chb_image_require(reader, kind->funcdef || kind->form != IMAGE_DELEGATE);
}

void chb_image_read_kinds(chb_image_reader *reader) {
    const uint32_t count = chb_image_get_count(reader);
    reader->kinds = IMAGE_NEW(reader, image_kind, count);
    for (; reader->kind_count < count && !reader->cx->failed; reader->kind_count++) {
        read_kind(reader, &reader->kinds[reader->kind_count]);
        if (!reader->cx->failed) chb_image_match_kind(reader, &reader->kinds[reader->kind_count]);
    }
}
