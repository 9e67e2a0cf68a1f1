/* From libclang's cursors to declarations. */
#include "unit.h"

#include <string.h>

typedef struct reader {
    extract_unit *unit;
    chb_map by_usr;
    chb_map typedefs; /* from the USR of a struct or enum to its name */
    c_declarations *annotated;
    c_declaration *owner; /* of the members that are being read */
    CXType whole;         /* the owner's, if it is a struct or a union */
    chb_map sidecars;     /* by the name of their struct */
} reader;

static const struct {
    const char *prefix, *macro, *place;
    enum CXCursorKind kind;
} annotations[] = {
    [C_CLASS] = {"chb:class:", "CHB_CLASS", "between `struct` and the name, in its definition", CXCursor_StructDecl},
    [C_STRUCT] = {"chb:struct:", "CHB_STRUCT", "between `struct` and the name, in its definition", CXCursor_StructDecl},
    [C_ENUM] = {"chb:enum:", "CHB_ENUM", "between `enum` and the name, in its definition", CXCursor_EnumDecl},
    [C_PROPERTY] = {"chb:property:", "CHB_PROPERTY",
                    "before a field of a CHB_CLASS or CHB_STRUCT, or before a global variable", CXCursor_FieldDecl},
    [C_FUNCTION] = {"chb:function:", "CHB_FUNCTION", "before a function", CXCursor_FunctionDecl},
    [C_EVENT] = {"chb:event:", "CHB_EVENT", "before a function", CXCursor_FunctionDecl}};

static bool is_record(CXCursor cursor) {
    return cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl;
}

/* CHB_PROPERTY also marks a global variable, and gives a parameter its attributes. */
static bool belongs_on(c_annotation annotation, enum CXCursorKind kind) {
    return annotations[annotation].kind == kind || (annotation == C_STRUCT && kind == CXCursor_UnionDecl) ||
           (annotation == C_PROPERTY && (kind == CXCursor_VarDecl || kind == CXCursor_ParmDecl));
}

typedef struct mark {
    extract_unit *unit;
    c_annotation annotation;
    const char *text;
    bool is_contradicted;
} mark;

static enum CXChildVisitResult visit_attribute(CXCursor cursor, CXCursor parent, CXClientData user) {
    (void)parent;
    mark *found = user;
    if (cursor.kind != CXCursor_AnnotateAttr) return CXChildVisit_Continue;
    const char *text = extract_text(found->unit, clang_getCursorSpelling(cursor));
    for (c_annotation i = C_CLASS; i <= C_EVENT; i++) {
        const size_t length = strlen(annotations[i].prefix);
        if (strncmp(text, annotations[i].prefix, length)) continue;
        if (found->annotation && (found->annotation != i || strcmp(found->text, text + length)))
            found->is_contradicted = true;
        found->annotation = i;
        found->text = text + length;
    }
    return CXChildVisit_Continue;
}

static const char *name_of(reader *self, CXCursor cursor) {
    const char *alias = chb_map_get_text(&self->typedefs, extract_text(self->unit, clang_getCursorUSR(cursor)));
    return alias ? alias : extract_text(self->unit, clang_getCursorSpelling(cursor));
}

/* Once a struct is annotated, its sidecar has no effect. */
static sidecar *sidecar_of(reader *self, CXCursor cursor) {
    if (cursor.kind != CXCursor_StructDecl || !clang_isCursorDefinition(cursor)) return NULL;
    sidecar *found = chb_map_get_text(&self->sidecars, name_of(self, cursor));
    if (!found) return NULL;
    mark own = {.unit = self->unit};
    clang_visitChildren(cursor, visit_attribute, &own);
    found->is_found = true;
    found->is_needless = own.annotation;
    return own.annotation ? NULL : found;
}

static void mark_property(reader *self, CXCursor cursor, mark *found) {
    const sidecar *owner = sidecar_of(self, clang_getCursorSemanticParent(cursor));
    for (uint32_t i = 0; owner && i < owner->properties.count; i++) {
        sidecar_property *property = &owner->properties.items[i];
        if (strcmp(property->name, name_of(self, cursor))) continue;
        const CXCursor type = clang_getTypeDeclaration(clang_getCanonicalType(clang_getCursorType(cursor)));
        const char *value = strcmp(name_of(self, type), "chb_string") ? property->value : property->text;
        property->is_found = true;
        found->annotation = C_PROPERTY;
        found->text = value ? chb_arena_format(self->unit->arena, "EditAnywhere, Default = %s", value) : "EditAnywhere";
    }
}

/* Whether an ancestor has an event whose name has that ending. */
static bool inherits_event(const reader *self, const c_declaration *type, const char *ending) {
    while (type && type->members.count && !type->members.items[0]->type.pointer_count) {
        type = type->members.items[0]->type.named;
        const char *name = type ? chb_arena_format(self->unit->arena, "%s%s", type->name, ending) : "";
        FOR_EACH (i, *self->annotated)
            if (self->annotated->items[i]->annotation == C_EVENT && !strcmp(self->annotated->items[i]->name, name))
                return true;
    }
    return false;
}

static void mark_event(reader *self, CXCursor cursor, mark *found) {
    const char *name = name_of(self, cursor), *ending = strrchr(name, '_');
    const sidecar *owner = ending ? chb_map_get(&self->sidecars, name, (size_t)(ending - name)) : NULL;
    if (!owner || owner->is_needless) return;
    FOR_EACH (i, *self->annotated) {
        const c_declaration *type = self->annotated->items[i];
        if (strcmp(type->name, owner->name) || !inherits_event(self, type, ending)) continue;
        found->annotation = C_EVENT;
        found->text = "Override";
    }
}

static mark find_mark(reader *self, CXCursor cursor) {
    mark found = {.unit = self->unit};
    if (clang_Cursor_hasAttrs(cursor)) clang_visitChildren(cursor, visit_attribute, &found);
    if (found.annotation || !self->sidecars.count) return found;
    if (cursor.kind == CXCursor_FieldDecl) mark_property(self, cursor, &found);
    if (cursor.kind == CXCursor_FunctionDecl) mark_event(self, cursor, &found);
    return sidecar_of(self, cursor) ? (mark){self->unit, C_CLASS, "Sidecar", false} : found;
}

static const char *clean_comment(chb_arena *arena, const char *raw) {
    chb_text text = {.arena = arena};
    for (const char *line = raw, *end; *line; line = end + (*end == '\n')) {
        const char *last = end = line + strcspn(line, "\n");
        while (last > line && strchr(" \t\r", last[-1])) last--;
        if (last - line >= 2 && memcmp(last - 2, "*/", 2) == 0)
            for (last -= 2; last > line && strchr(" \t*", last[-1]);) last--;
        line += strspn(line, " \t");
        line += strspn(line, *line == '/' ? "/*!<" : "*");
        line += strspn(line, " \t");
        if (line < last || text.size) chb_text_format(&text, "%.*s\n", line < last ? (int)(last - line) : 0, line);
    }
    while (text.size && text.data[text.size - 1] == '\n') text.data[--text.size] = 0;
    return text.size ? text.data : NULL;
}

static const char *usr_of(reader *self, CXCursor cursor) {
    const char *usr = extract_text(self->unit, clang_getCursorUSR(cursor));
    /* A static function's holds the name of its file, but an id must survive a move. */
    const char *function = cursor.kind == CXCursor_FunctionDecl ? strstr(usr, "@F@") : NULL;
    return function ? chb_arena_format(self->unit->arena, "c:%s", function) : usr;
}

static c_declaration *declare(reader *self, CXCursor cursor) {
    extract_unit *unit = self->unit;
    c_declaration *declaration = NEW(unit->arena, c_declaration);
    extract_file *file;
    declaration->name = extract_text(unit, clang_getCursorSpelling(cursor));
    declaration->usr = usr_of(self, cursor);
    declaration->location = extract_location(unit, clang_getCursorLocation(cursor), &file);
    declaration->is_imported = file && file->is_imported;
    const mark found = find_mark(self, cursor);
    if (!found.annotation || !belongs_on(found.annotation, cursor.kind)) return declaration;
    declaration->annotation = cursor.kind == CXCursor_VarDecl ? C_VARIABLE : found.annotation;
    declaration->documentation = clean_comment(unit->arena, extract_text(unit, clang_Cursor_getRawCommentText(cursor)));
    const char *problem =
        chb_attributes_parse(unit->arena, (chb_bytes){found.text, strlen(found.text)}, &declaration->attributes);
    if (found.is_contradicted) problem = "it has two different annotations";
    if (problem)
        chb_diagnose_error(unit->diagnostics, declaration->location, "in the %s of '%s': %s",
                           annotations[found.annotation].macro, declaration->name, problem);
    return declaration;
}

const chb_type *extract_primitive(CXType type) {
    static const chb_type *const integers[2][4] = {
        {&chb_int8_type, &chb_int16_type, &chb_int32_type, &chb_int64_type},
        {&chb_uint8_type, &chb_uint16_type, &chb_uint32_type, &chb_uint64_type}};
    if (type.kind == CXType_Void) return &chb_void_type;
    if (type.kind == CXType_Bool) return &chb_bool_type;
    if (type.kind == CXType_Float) return &chb_float_type;
    if (type.kind == CXType_Double) return &chb_double_type;
    if (type.kind < CXType_Char_U || type.kind > CXType_Int128) return NULL;
    for (int width = 0; width < 4; width++)
        if (clang_Type_getSizeOf(type) == 1 << width) return integers[type.kind < CXType_Char_S][width];
    return NULL;
}

static c_declaration *read_type(reader *self, CXCursor cursor);

static c_use read_use(reader *self, CXType written);

static c_declaration *read_callback(reader *self, c_declaration *callback, CXType function) {
    c_declaration *known = chb_map_get_text(&self->by_usr, callback->usr);
    if (known) return known;
    chb_map_set_text(self->unit->arena, &self->by_usr, callback->usr, callback);
    callback->annotation = C_CALLBACK;
    callback->is_imported = self->owner->is_imported;
    callback->type = read_use(self, clang_getResultType(function));
    for (int i = 0; i < clang_getNumArgTypes(function); i++) {
        c_declaration *parameter = NEW(self->unit->arena, c_declaration);
        *parameter = (c_declaration){.name = "",
                                     .location = callback->location,
                                     .type = read_use(self, clang_getArgType(function, (unsigned)i))};
        APPEND(self->unit->arena, callback->members, parameter);
    }
    return callback;
}

static c_use read_use(reader *self, CXType written) {
    c_use use = {.spelling = extract_text(self->unit, clang_getTypeSpelling(written))};
    CXType type = clang_getCanonicalType(written);
    for (; type.kind == CXType_Pointer; type = clang_getPointeeType(type)) use.pointer_count++;
    use.is_const = clang_isConstQualifiedType(type);
    use.is_char = type.kind == CXType_Char_S || type.kind == CXType_Char_U;
    if ((use.primitive = extract_primitive(type))) return use;
    const CXCursor declaration = clang_getTypeDeclaration(type);
    if (declaration.kind == CXCursor_UnionDecl && !read_type(self, declaration)->annotation)
        use.problem = "scripts have no unions, but one of plain numbers can be a CHB_STRUCT";
    else if (is_record(declaration) || declaration.kind == CXCursor_EnumDecl)
        use.named = read_type(self, declaration);
    else if (type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto)
        use.problem = "scripts cannot hold a C function; declare a CHB_EVENT";
    else if (clang_getArrayElementType(type).kind != CXType_Invalid)
        use.problem = "scripts cannot use C arrays; use a vector such as chb_vec3 or chb_fixed3, a chb_array, or "
                      "functions that take an index";
    else
        use.problem = "scripts have no such type";
    return use;
}

/* A callback is named by the typedef of its pointer or of its function, or else after the parameter. */
static c_declaration *read_parameter(reader *self, CXCursor cursor) {
    chb_arena *arena = self->unit->arena;
    const CXType written = clang_getCursorType(cursor), canonical = clang_getCanonicalType(written);
    const CXType signature = canonical.kind == CXType_Pointer ? clang_getPointeeType(canonical) : canonical;
    c_declaration *parameter = declare(self, cursor);
    parameter->type = read_use(self, written);
    if (signature.kind != CXType_FunctionProto || clang_isFunctionTypeVariadic(signature)) return parameter;
    const CXCursor alias =
        clang_getTypeDeclaration(written.kind == CXType_Pointer ? clang_getPointeeType(written) : written);
    c_declaration *callback = declare(self, alias.kind == CXCursor_TypedefDecl ? alias : cursor);
    if (alias.kind != CXCursor_TypedefDecl) {
        const c_declaration *function = self->owner;
        callback->name = *parameter->name
                             ? chb_arena_format(arena, "%s_%s", function->name, parameter->name)
                             : chb_arena_format(arena, "%s_%u", function->name, function->members.count + 1);
        callback->usr = chb_arena_format(arena, "c:@T@%s", callback->name);
    }
    parameter->type.named = read_callback(self, callback, signature);
    return parameter;
}

/* The members of an anonymous struct or union are those of the record around it. */
static CXCursor holder_of(CXCursor field, bool *is_overlaid) {
    for (CXCursor record = clang_getCursorSemanticParent(field);; record = clang_getCursorSemanticParent(record)) {
        *is_overlaid |= record.kind == CXCursor_UnionDecl;
        if (!clang_Cursor_isAnonymousRecordDecl(record)) return record;
    }
}

static void read_field(reader *self, CXCursor cursor, c_declaration *member) {
    const CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    const long long size = clang_Type_getSizeOf(type);
    const long long bits =
        member->annotation ? clang_Type_getOffsetOf(self->whole, member->name) : clang_Cursor_getOffsetOfField(cursor);
    member->offset = (uint32_t)(bits / 8);
    member->size = size < 0 || clang_Cursor_isBitField(cursor) ? 0 : (uint32_t)size;
    member->spelling = extract_text(self->unit, clang_getTypeSpelling(type));
    if (member->size) member->data = extract_data(self->unit, type);
    holder_of(cursor, &member->is_overlaid);
    /* An anonymous member may come before the first one that has a name. */
    if (member->annotation || (!self->owner->members.count && !member->offset))
        member->type = read_use(self, clang_getCursorType(cursor));
    if (clang_Cursor_isBitField(cursor)) member->type.problem = "a bit-field has no address";
}

static enum CXChildVisitResult visit_member(CXCursor cursor, CXCursor parent, CXClientData user) {
    reader *self = user;
    if (clang_Cursor_isAnonymousRecordDecl(cursor)) return CXChildVisit_Recurse;
    if (cursor.kind != CXCursor_FieldDecl && cursor.kind != CXCursor_EnumConstantDecl) return CXChildVisit_Continue;
    c_declaration *member = declare(self, cursor);
    if (!member->annotation && clang_Cursor_isAnonymousRecordDecl(parent)) return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_EnumConstantDecl)
        member->value = clang_getEnumConstantDeclValue(cursor);
    else
        read_field(self, cursor, member);
    APPEND(self->unit->arena, self->owner->members, member);
    return CXChildVisit_Continue;
}

/* Only the host needs to know what is in one, so it may have no definition. */
static bool is_host_class(const c_declaration *type) {
    return type->annotation == C_CLASS && c_attribute(type, "Host");
}

/* Its members are read later, so that a long chain of pointers needs no deep recursion. */
static c_declaration *read_type(reader *self, CXCursor cursor) {
    const CXCursor definition = clang_getCursorDefinition(cursor);
    const bool is_defined = !clang_Cursor_isNull(definition);
    c_declaration *type = chb_map_get_text(&self->by_usr, usr_of(self, cursor));
    if (type) return type;
    type = declare(self, is_defined ? definition : cursor);
    chb_map_set_text(self->unit->arena, &self->by_usr, type->usr, type);
    const char *alias = chb_map_get_text(&self->typedefs, type->usr);
    const CXType whole = clang_getCursorType(cursor);
    if (clang_Cursor_isAnonymous(cursor)) type->name = "";
    type->spelling = alias ? alias : extract_text(self->unit, clang_getTypeSpelling(whole));
    if (alias) type->name = alias;
    type->size = is_defined ? (uint32_t)clang_Type_getSizeOf(whole) : 0;
    type->alignment = is_defined ? (uint32_t)clang_Type_getAlignOf(whole) : 0;
    if (!is_defined && !is_host_class(type)) type->annotation = C_PLAIN;
    if (is_defined && cursor.kind == CXCursor_EnumDecl) {
        /* One with no annotation belongs to the module that uses it. */
        if (!type->annotation) type->is_imported = self->owner->is_imported;
        reader enumerators = {.unit = self->unit, .owner = type};
        type->annotation = C_ENUM;
        clang_visitChildren(definition, visit_member, &enumerators);
    }
    return type;
}

static void add_type(reader *self, CXCursor cursor) {
    c_declaration *type = self->owner = read_type(self, cursor);
    self->whole = clang_getCursorType(cursor);
    if (type->annotation != C_ENUM && extract_check_fields(self->unit, cursor))
        clang_visitChildren(cursor, visit_member, self);
    if (*type->name)
        APPEND(self->unit->arena, *self->annotated, type);
    else
        chb_diagnose_error(self->unit->diagnostics, type->location, "an annotated type needs a name");
}

static void add_function(reader *self, CXCursor cursor) {
    extract_unit *unit = self->unit;
    if (chb_map_get_text(&self->by_usr, usr_of(self, cursor))) return;
    c_declaration *function = self->owner = declare(self, cursor);
    chb_map_set_text(unit->arena, &self->by_usr, function->usr, function);
    const bool is_variable = cursor.kind == CXCursor_VarDecl;
    function->type = read_use(self, is_variable ? clang_getCursorType(cursor) : clang_getCursorResultType(cursor));
    for (int i = 0; i < clang_Cursor_getNumArguments(cursor); i++) {
        c_declaration *parameter = read_parameter(self, clang_Cursor_getArgument(cursor, (unsigned)i));
        APPEND(unit->arena, function->members, parameter);
    }
    if (is_variable && !function->type.is_const && clang_getCursorLinkage(cursor) == CXLinkage_Internal)
        chb_diagnose_error(unit->diagnostics, function->location,
                           "'%s' is static, so each C file has its own; declare it extern, and define it in one",
                           function->name);
    if (clang_Cursor_isVariadic(cursor))
        chb_diagnose_error(unit->diagnostics, function->location,
                           "'%s' is variadic, which is unsupported: scripts need the type of every argument",
                           function->name);
    APPEND(unit->arena, *self->annotated, function);
}

static bool has_definition(CXCursor cursor) { return !clang_Cursor_isNull(clang_getCursorDefinition(cursor)); }

static bool is_well_placed(reader *self, CXCursor cursor, c_annotation annotation) {
    if (!belongs_on(annotation, cursor.kind)) return false;
    if (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl) return true;
    if (annotation == C_PROPERTY) return find_mark(self, holder_of(cursor, &(bool){false})).annotation != C_PLAIN;
    return has_definition(cursor) || is_host_class(declare(self, cursor));
}

static enum CXChildVisitResult visit_declaration(CXCursor cursor, CXCursor parent, CXClientData user) {
    (void)parent;
    reader *self = user;
    if (!clang_isDeclaration(cursor.kind)) return CXChildVisit_Continue;
    const mark found = find_mark(self, cursor);
    if (found.annotation && !is_well_placed(self, cursor, found.annotation))
        chb_diagnose_error(self->unit->diagnostics, extract_location(self->unit, clang_getCursorLocation(cursor), NULL),
                           "%s belongs %s", annotations[found.annotation].macro, annotations[found.annotation].place);
    else if (found.annotation && (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl))
        add_function(self, cursor);
    else if (found.annotation && found.annotation != C_PROPERTY &&
             (clang_isCursorDefinition(cursor) || !has_definition(cursor)))
        add_type(self, cursor);
    /* A struct is also a child of the typedef or field that it is defined in. */
    return is_record(cursor) ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

/* A type is known by its first typedef, or by one that repeats its tag. */
static enum CXChildVisitResult visit_typedef(CXCursor cursor, CXCursor parent, CXClientData user) {
    (void)parent;
    reader *self = user;
    if (cursor.kind != CXCursor_TypedefDecl) return CXChildVisit_Continue;
    const CXType type = clang_getCanonicalType(clang_getTypedefDeclUnderlyingType(cursor));
    if ((type.kind != CXType_Record && type.kind != CXType_Enum) || clang_isConstQualifiedType(type))
        return CXChildVisit_Continue;
    const CXCursor named = clang_getTypeDeclaration(type);
    const char *usr = usr_of(self, named), *name = extract_text(self->unit, clang_getCursorSpelling(cursor));
    if (!chb_map_get_text(&self->typedefs, usr) ||
        !strcmp(name, extract_text(self->unit, clang_getCursorSpelling(named))))
        chb_map_set_text(self->unit->arena, &self->typedefs, usr, name);
    return CXChildVisit_Continue;
}

bool extract_declarations(extract_unit *unit, c_declarations *declarations) {
    reader self = {.unit = unit, .annotated = declarations};
    sidecar *sidecars = NEW_ARRAY(unit->arena, sidecar, unit->sidecars.count);
    FOR_EACH (i, unit->sidecars) {
        if (!sidecar_read(unit->arena, unit->sidecars.items[i], &sidecars[i], unit->diagnostics)) return false;
        const sidecar *other = chb_map_get_text(&self.sidecars, sidecars[i].name);
        if (other)
            return chb_diagnose_error(unit->diagnostics, sidecars[i].location, "%s describes '%s' too",
                                      other->location.file, other->name);
        chb_map_set_text(unit->arena, &self.sidecars, sidecars[i].name, &sidecars[i]);
    }
    const CXCursor root = clang_getTranslationUnitCursor(unit->tree);
    clang_visitChildren(root, visit_typedef, &self);
    clang_visitChildren(root, visit_declaration, &self);
    FOR_EACH (i, unit->sidecars) sidecar_check_found(&sidecars[i], unit->diagnostics);
    return unit->diagnostics->error_count == 0;
}
