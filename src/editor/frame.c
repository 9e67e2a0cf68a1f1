#include "editor/frame.h"

#include "build/files.h"
#include "inspector/outline.h"
#include "inspector/sheet.h"
#include "state/json_build.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PRIMITIVES = 50000, PNG_WIDTH_AT = 16, PNG_HEIGHT_AT = 20, PNG_HEADER_SIZE = 24 };

typedef struct numbered_image {
    chb_image image;
    uint32_t number;
} numbered_image;

void editor_frame_begin(editor_frame *self, uint16_t width, uint16_t height, uint64_t revision) {
    chb_json_add_integer(self->json, "width", width);
    chb_json_add_integer(self->json, "height", height);
    chb_json_add_integer(self->json, "revision", (int64_t)revision);
    self->entities = chb_json_add_list(self->json, "entities");
    self->images = chb_json_add_list(self->json, "images");
    chb_json_append_text(self->images, "");
    self->primitives = (chb_text){.arena = self->arena};
    chb_text_add(&self->primitives, "[");
}

static json_object *pixel_json(double pixel) { return json_object_new_int(fabs(pixel) < 1e9 ? (int)lround(pixel) : 0); }

void editor_frame_add_entity(editor_frame *self, uint32_t entity_index, uint64_t id, const char *name, double x,
                             double y) {
    json_object *anchor = json_object_new_array_ext(4);
    json_object_array_add(anchor, chb_id_to_json(id));
    chb_json_append_text(anchor, name);
    json_object_array_add(anchor, pixel_json(x));
    json_object_array_add(anchor, pixel_json(y));
    json_object_array_add(self->entities, anchor);
    while (self->owners.count <= entity_index) APPEND(self->arena, self->owners, 0);
    if (entity_index) self->owners.items[entity_index] = chb_json_length(self->entities);
}

static uint16_t read_size(const uint8_t *bytes) {
    return bytes[0] || bytes[1] ? 0 : (uint16_t)(bytes[2] << 8 | bytes[3]);
}

/* The page decodes it, so only its size is needed. */
static chb_image measure(editor_frame *self, const char *name) {
    const char *file =
        chb_arena_format(self->arena, "images/%s%s", name, chb_path_ends_with(name, ".png") ? "" : ".png");
    const char *path = chb_path_real(self->arena, chb_path_join(self->arena, self->folder, file));
    FILE *stream =
        path && chb_path_within(self->folder, path) != path && chb_file_exists(path) ? fopen(path, "rb") : NULL;
    uint8_t header[PNG_HEADER_SIZE];
    const bool is_png = stream && fread(header, sizeof header, 1, stream) && !memcmp(header, "\x89PNG", 4);
    if (stream) fclose(stream);
    return is_png ? (chb_image){read_size(header + PNG_WIDTH_AT), read_size(header + PNG_HEIGHT_AT)} : (chb_image){0};
}

typedef struct easel {
    editor_frame *frame;
    chb_world *world;
} easel;

static const chb_image *find_image(void *user, const char *name) {
    editor_frame *self = ((easel *)user)->frame;
    numbered_image *known = chb_map_get_text(&self->known_images, name);
    if (!known) {
        *(known = NEW(self->arena, numbered_image)) =
            (numbered_image){measure(self, name), chb_json_length(self->images)};
        chb_map_set_text(self->arena, &self->known_images, name, known);
        if (known->image.width && known->image.height) chb_json_append_text(self->images, name);
    }
    return known->image.width && known->image.height ? &known->image : NULL;
}

/* A frame has so many numbers that printf would take most of its time. */
static void add_number(chb_text *text, char before, int64_t number) {
    char digits[24], *start = digits + sizeof digits;
    int64_t rest = number < 0 ? -number : number;
    do *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0) *--start = '-';
    *--start = before;
    chb_text_add_bytes(text, start, (size_t)(digits + sizeof digits - start));
}

static int64_t owner_of(const editor_frame *self, uint32_t entity_index) {
    return (int64_t)(entity_index < self->owners.count ? self->owners.items[entity_index] : 0) - 1;
}

static void draw(void *user, const chb_primitive *primitive) {
    editor_frame *self = ((easel *)user)->frame;
    if (!self->primitive_count++ && self->is_change) return;
    if (self->primitive_count > MOST_PRIMITIVES) {
        self->omitted += primitive->entity_index != self->last_omitted || !self->omitted;
        self->last_omitted = primitive->entity_index;
        return;
    }
    if (primitive->entity_index && self->introduce && owner_of(self, primitive->entity_index) < 0)
        self->introduce(self, ((easel *)user)->world, primitive->entity_index, primitive->corners[0]);
    chb_text *text = &self->primitives;
    const chb_color color = primitive->color;
    if (text->size > 1) chb_text_add(text, ",");
    add_number(text, '[', owner_of(self, primitive->entity_index));
    add_number(text, ',', (uint32_t)color.r << 24 | (uint32_t)color.g << 16 | (uint32_t)color.b << 8 | color.a);
    chb_text_add(text, ",");
    for (uint32_t i = 0; i < primitive->corner_count; i++) {
        add_number(text, i ? ',' : '[', primitive->corners[i].x);
        add_number(text, ',', primitive->corners[i].y);
    }
    chb_text_add(text, "]");
    if (primitive->image) {
        const uint32_t numbers[] = {((const numbered_image *)primitive->image)->number, primitive->source.x,
                                    primitive->source.y, primitive->source.width, primitive->source.height};
        for (size_t i = 0; i < CHB_COUNT(numbers); i++) add_number(text, ',', numbers[i]);
    }
    chb_text_add(text, "]");
}

void editor_frame_paint(editor_frame *self, chb_world *world) {
    static const numbered_image font = {{CHB_FONT_WIDTH, CHB_FONT_HEIGHT}, 0};
    chb_world_paint(
        world,
        &(chb_canvas){.draw = draw, .find_image = find_image, .font = &font.image, .user = &(easel){self, world}});
    chb_text_add(&self->primitives, "]");
    json_object_set_serializer(chb_json_add_list(self->json, "primitives"), json_object_userdata_to_json_string,
                               strdup(self->primitives.data), json_object_free_userdata);
    chb_json_add_integer(self->json, "omitted", self->omitted);
}
