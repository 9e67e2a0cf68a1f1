/* What both directions of a crossing share, and typed Lua's part of a save: its directory. */
#include "core/state/lua.h"

#include <cherub/registry.h>

const chb_attribute *chb_image_lua_directory(const image_program *program) {
    for (uint32_t i = 0; i < program->module_count; i++) {
        const chb_module *module = program->modules[i];
        for (uint32_t n = module->global_count; n--;)
            if (chb_same_text(module->globals[n].name, CHB_LUA_DIRECTORY))
                return module->globals[n].metadata->attributes;
    }
    return NULL;
}

const char *chb_image_look_up(const chb_attribute *directory, const char *owner, char mark, const char *name) {
    for (uint32_t i = 0; i + DIRECTORY_ROW <= directory->argument_count; i += DIRECTORY_ROW) {
        const chb_argument *row = &directory->arguments[i];
        if (*row[DIRECTORY_NAME].text == mark && chb_same_text(row[DIRECTORY_NAME].text + 1, name) &&
            chb_same_text(row[DIRECTORY_OWNER].text, owner))
            return row[DIRECTORY_TABLE].text;
    }
    return NULL;
}

static void write_directory(chb_context *cx, chb_image_writer *writer) {
    const chb_attribute *directory = writer->is_live ? NULL : chb_image_lua_directory(&writer->program);
    writer->drops_part = !directory;
    if (!directory) return;
    chb_image_put_number(writer, directory->argument_count);
    for (uint32_t i = 0; i < directory->argument_count; i++)
        chb_image_add_text(cx, &writer->body, directory->arguments[i].text);
}

static void read_directory(chb_context *cx, chb_image_reader *reader, void *staged) {
    const uint32_t count = chb_image_get_count(reader);
    chb_argument *texts = IMAGE_NEW(reader, chb_argument, count);
    for (uint32_t i = 0; i < count && !cx->failed; i++) texts[i].text = chb_image_get_text(reader);
    *(chb_attribute *)staged = (chb_attribute){.arguments = texts, .argument_count = count};
    reader->lua_directory = staged;
}

const chb_state_part chb_lua_directory_part = {.name = "typed Lua",
                                               .staged_size = sizeof(chb_attribute),
                                               .is_optional = true,
                                               .write = write_directory,
                                               .read = read_directory};

bool chb_image_is_settled(const chb_field *field) {
    return chb_metadata_find_attribute(field->metadata, CHB_SETTLED_ATTRIBUTE) != NULL;
}

lua_part chb_image_lua_part(const char *id) {
    const char *ending = id + strlen(id);
    while (ending > id && ending[-1] != '.') ending--;
    lua_part part = ending > id ? PART_TAG : PART_COUNT;
    while (part < PART_COUNT && !chb_same_text(ending, typed_part_name(part))) part++;
    return part;
}

lua_part chb_image_lua_member(const image_member *member) {
    const size_t size = strlen(member->name);
    const bool is_named_so =
        *member->name == '[' || (strlen(member->id) >= size && !memcmp(member->id, member->name, size));
    return member->field || !is_named_so ? PART_COUNT : chb_image_lua_part(member->id);
}

bool chb_image_expect_typed_lua(chb_image_reader *reader) {
    bool has_any = false;
    for (image_kind *kind = reader->kinds; kind < reader->kinds + reader->kind_count; kind++) {
        /* No script could give a class such a name. */
        if (kind->form == IMAGE_CLASS && kind->is_gone && memchr(kind->name, ' ', strlen(kind->name)))
            kind->is_surveyed = true;
        for (image_member *member = kind->members; member < kind->members + kind->member_count; member++)
            if (chb_image_lua_member(member) != PART_COUNT) has_any = member->is_noted = true;
    }
    return has_any;
}

void chb_image_refuse_lua(chb_context *cx, const char *name, const char *setting) {
    chb_raise_joined(cx, (const char *const[]){"The save holds a Lua function ", name ? "or class, in '" : "",
                                               name ? name : "that a timer, a listener or a handle calls",
                                               name ? "'" : "", ", so it loads only with \"lua\": \"", setting,
                                               "\"; set \"lua\" in cherub.json, so that both modes share it", NULL});
}

void chb_image_leave_out_lua(chb_image_reader *reader, const char *name) {
    enum { MOST_NOTES = 2000 }; /* in bytes */
    if (reader->notes.size < MOST_NOTES)
        IMAGE_NOTE(reader, "the Lua value '", name, "' has no place under this setting of \"lua\", so it is left out");
}
