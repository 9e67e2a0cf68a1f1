/* From libclang's cursors to a library's declarations. */
#include "library.h"

#include <string.h>

enum { SMALL_STRUCT = 32 };

static const char *spelling_of(library_reader *self, CXCursor cursor) {
    return extract_text(self->unit, clang_getCursorSpelling(cursor));
}

static const bind_entry *owner_of(library_reader *self, CXCursor cursor) {
    const char *file = extract_location(self->unit, clang_getCursorLocation(cursor), NULL).file;
    return file ? chb_map_get_text(&self->owners, file) : NULL;
}

bind_item *library_declare(library_reader *self, CXCursor cursor, bind_item_kind kind) {
    bind_item *item = NEW(self->unit->arena, bind_item);
    item->kind = kind;
    item->name = spelling_of(self, cursor);
    item->location = extract_location(self->unit, clang_getCursorLocation(cursor), NULL);
    item->entry = owner_of(self, cursor);
    return item;
}

/* Which of these a header declares may depend on the compiler and the target. */
static void check_reserved(bind_item *item, CXCursor cursor) {
    if (strncmp(item->name, "__", 2) == 0 && clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        item->problem = "its name is reserved for the system's own use";
}

typedef struct children {
    library_reader *reader;
    enum CXCursorKind kind;
    LIST(CXCursor) found;
} children;

static enum CXChildVisitResult visit_child(CXCursor cursor, CXCursor parent, CXClientData user) {
    (void)parent;
    children *search = user;
    if (cursor.kind == search->kind) APPEND(search->reader->unit->arena, search->found, cursor);
    return CXChildVisit_Continue;
}

static children children_of(library_reader *self, CXCursor cursor, enum CXCursorKind kind) {
    children search = {.reader = self, .kind = kind};
    if (!clang_Cursor_isNull(cursor)) clang_visitChildren(cursor, visit_child, &search);
    return search;
}

static void read_enumerators(library_reader *self, bind_item *item, CXCursor definition) {
    const children enumerators = children_of(self, definition, CXCursor_EnumConstantDecl);
    FOR_EACH (i, enumerators.found) {
        const CXCursor cursor = enumerators.found.items[i];
        bind_item *member = library_declare(self, cursor, BIND_ITEM_MEMBER);
        member->type = library_read_type(self, clang_getCursorType(cursor), cursor);
        member->integer = member->type->primitive && member->type->primitive->kind >= CHB_KIND_UINT8
                              ? (int64_t)clang_getEnumConstantDeclUnsignedValue(cursor)
                              : clang_getEnumConstantDeclValue(cursor);
        APPEND(self->unit->arena, item->members, member);
        chb_map_set_text(self->unit->arena, &self->by_name, member->name, member);
    }
}

/* Unlike its USR, this tells apart the unnamed types that one macro declares. */
static const char *key_of(library_reader *self, CXCursor cursor) {
    const CXCursor first = clang_getCanonicalCursor(cursor);
    return chb_arena_format(self->unit->arena, "%s %u", extract_text(self->unit, clang_getCursorUSR(first)),
                            clang_Cursor_isAnonymous(first) ? clang_hashCursor(first) : 0);
}

/* A record's members are read later, so that a long chain of pointers needs no deep recursion. */
static bind_item *read_tagged(library_reader *self, CXCursor cursor) {
    chb_arena *arena = self->unit->arena;
    const char *key = key_of(self, cursor);
    bind_item *item = chb_map_get_text(&self->types, key);
    if (item) return item;
    const CXCursor definition = clang_getCursorDefinition(cursor);
    const bool is_complete = !clang_Cursor_isNull(definition), is_enum = cursor.kind == CXCursor_EnumDecl;
    item = library_declare(self, is_complete ? definition : cursor, is_enum ? BIND_ITEM_ENUM : BIND_ITEM_RECORD);
    chb_map_set_text(arena, &self->types, key, item);
    item->is_complete = is_complete;
    if (item->entry) item->documentation = extract_text(self->unit, clang_Cursor_getBriefCommentText(cursor));
    if (clang_Cursor_isAnonymous(cursor)) item->name = "";
    if (*item->name)
        item->spelling =
            chb_arena_format(arena, "%s %s", cursor.kind == CXCursor_UnionDecl ? "union" : "struct", item->name);
    const char *alias = chb_map_get_text(&self->typedefs, key);
    if (alias) item->name = item->spelling = alias;
    item->type = library_read_type(self, clang_getCursorType(cursor), cursor);
    if (is_complete && is_enum) read_enumerators(self, item, definition);
    if (is_complete && !is_enum) APPEND(arena, self->unread, definition);
    return item;
}

static void read_signature(library_reader *self, bind_type *read, CXType type, CXCursor source) {
    const children named = children_of(self, source, CXCursor_ParmDecl);
    const uint32_t count = type.kind == CXType_FunctionProto ? (uint32_t)clang_getNumArgTypes(type) : 0;
    read->form = BIND_FUNCTION;
    read->is_variadic = type.kind == CXType_FunctionProto && clang_isFunctionTypeVariadic(type);
    read->inner = library_read_type(self, clang_getResultType(type), clang_getNullCursor());
    for (uint32_t i = 0; i < count; i++) {
        const CXCursor cursor = named.found.count == count ? named.found.items[i] : clang_getNullCursor();
        bind_item *parameter = library_declare(self, cursor, BIND_ITEM_MEMBER);
        const bool is_declared = !clang_Cursor_isNull(cursor);
        parameter->type =
            library_read_type(self, is_declared ? clang_getCursorType(cursor) : clang_getArgType(type, i), cursor);
        APPEND(self->unit->arena, read->parameters, parameter);
    }
}

static void read_form(library_reader *self, bind_type *read, CXType type, CXCursor source) {
    if ((read->primitive = extract_primitive(type))) {
        read->is_char = type.kind == CXType_Char_S || type.kind == CXType_Char_U;
    } else if (type.kind == CXType_Enum || type.kind == CXType_Record) {
        const CXCursor declaration = clang_getTypeDeclaration(type);
        read->form = type.kind == CXType_Enum ? BIND_ENUM : BIND_RECORD;
        read->item = read_tagged(self, declaration);
        if (type.kind == CXType_Enum)
            read->primitive = extract_primitive(clang_getCanonicalType(clang_getEnumDeclIntegerType(declaration)));
        if (type.kind == CXType_Enum && !read->primitive) read->form = BIND_UNSUPPORTED;
    } else if (type.kind == CXType_Pointer) {
        read->form = BIND_POINTER;
        read->inner = library_read_type(self, clang_getPointeeType(type), source);
    } else if (clang_getArrayElementType(type).kind != CXType_Invalid) {
        bind_type element = *library_read_type(self, clang_getArrayElementType(type), source);
        element.is_const = read->is_const |= element.is_const;
        read->form = BIND_ARRAY;
        read->inner = chb_arena_copy(self->unit->arena, &element, sizeof element);
        read->length = type.kind == CXType_ConstantArray ? (uint32_t)clang_getArraySize(type) : 0;
    } else if (type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto) {
        read_signature(self, read, type, source);
    } else {
        read->form = BIND_UNSUPPORTED;
    }
}

const bind_type *library_read_type(library_reader *self, CXType type, CXCursor source) {
    bind_type *read = NEW(self->unit->arena, bind_type);
    const CXType canonical = clang_getCanonicalType(type);
    const long long size = clang_Type_getSizeOf(type), alignment = clang_Type_getAlignOf(type);
    read->spelling = extract_text(self->unit, clang_getTypeSpelling(type));
    read->is_const = clang_isConstQualifiedType(canonical);
    read->size = size > 0 ? (uint32_t)size : 0;
    read->alignment = alignment > 0 ? (uint32_t)alignment : 1;
    while (type.kind == CXType_Typedef || type.kind == CXType_Elaborated) {
        if (type.kind == CXType_Typedef) source = clang_getTypeDeclaration(type);
        if (type.kind == CXType_Typedef && !read->alias) read->alias = spelling_of(self, source);
        type = type.kind == CXType_Typedef ? clang_getTypedefDeclUnderlyingType(source) : clang_Type_getNamedType(type);
    }
    read_form(self, read, type.kind == canonical.kind ? type : canonical, source);
    return read;
}

typedef struct record_reader {
    library_reader *reader;
    bind_item *record;
    uint32_t offset;
    bool is_overlaid;
} record_reader;

static enum CXVisitorResult visit_field(CXCursor cursor, CXClientData user) {
    const record_reader *outer = user;
    bind_item *field = library_declare(outer->reader, cursor, BIND_ITEM_MEMBER);
    const CXType type = clang_getCursorType(cursor), canonical = clang_getCanonicalType(type);
    field->offset = outer->offset + (uint32_t)(clang_Cursor_getOffsetOfField(cursor) / 8);
    field->is_overlaid = outer->is_overlaid || clang_getCursorSemanticParent(cursor).kind == CXCursor_UnionDecl;
    field->is_bit_field = clang_Cursor_isBitField(cursor);
    check_reserved(field, cursor);
    if (*field->name) {
        field->type = library_read_type(outer->reader, type, cursor);
        APPEND(outer->reader->unit->arena, outer->record->members, field);
        const library_macro *macro = chb_map_get_text(&outer->reader->macro_set, field->name);
        if (macro && !macro->takes_arguments)
            APPEND(outer->reader->unit->arena, outer->reader->library->shadows, macro->item);
    } else if (canonical.kind == CXType_Record) {
        record_reader inner = {outer->reader, outer->record, field->offset, field->is_overlaid};
        clang_Type_visitFields(canonical, visit_field, &inner);
    }
    return CXVisit_Continue;
}

void library_read_members(library_reader *self) {
    FOR_EACH (i, self->unread) {
        const CXCursor cursor = self->unread.items[i];
        if (!extract_check_fields(self->unit, cursor)) continue;
        record_reader reader = {.reader = self, .record = read_tagged(self, cursor)};
        clang_Type_visitFields(clang_getCursorType(cursor), visit_field, &reader);
    }
    self->unread.count = 0;
}

/* Whether the comment has `\param name ... NULL ...`, and does not forbid it. */
static bool allows_null(chb_arena *arena, const char *comment, const char *name) {
    static const char *const refusals[] = {"not be NULL", "not NULL",  "non-NULL",
                                           "NULL-term",   "NULL term", "never be NULL"};
    const size_t length = strlen(name);
    for (const char *at = comment; length && (at = strstr(at + 1, "param"));) {
        const char *word = at + strcspn(at, " \t");
        word += strspn(word, " \t");
        if (!strchr("\\@", at[-1]) || strncmp(word, name, length) || !strchr(" \t:", word[length])) continue;
        const char *text = chb_arena_text(arena, word, strcspn(word, "\\@"));
        for (size_t i = 0; i < CHB_COUNT(refusals); i++)
            if (strstr(text, refusals[i])) return false;
        return strstr(text, "NULL") != NULL;
    }
    return false;
}

static const char *parameter_key(library_reader *self, const bind_item *parameter) {
    return chb_arena_format(self->unit->arena, "%s %s", parameter->type->inner->item->name, parameter->name);
}

static void note_nullability(library_reader *self, bind_item *parameter, const char *comment) {
    const bind_type *type = parameter->type;
    parameter->may_be_null = *comment && allows_null(self->unit->arena, comment, parameter->name);
    if (type->form != BIND_POINTER || type->inner->form != BIND_RECORD || !type->inner->item->is_complete) return;
    if (parameter->may_be_null)
        chb_map_set_text(self->unit->arena, &self->nullable, parameter_key(self, parameter), parameter);
    if (!strstr(comment, "param")) APPEND(self->unit->arena, self->undocumented, parameter);
}

static void add_function_or_variable(library_reader *self, CXCursor cursor) {
    extract_unit *unit = self->unit;
    const bool is_function = cursor.kind == CXCursor_FunctionDecl;
    bind_item *item = library_declare(self, cursor, is_function ? BIND_ITEM_FUNCTION : BIND_ITEM_VARIABLE);
    if (chb_map_get_text(&self->by_name, item->name)) return;
    chb_map_set_text(unit->arena, &self->by_name, item->name, item);
    item->type = library_read_type(self, clang_getCursorType(cursor), cursor);
    item->documentation = extract_text(unit, clang_Cursor_getBriefCommentText(cursor));
    if (clang_getCursorLinkage(cursor) == CXLinkage_External)
        item->symbol = extract_text(unit, clang_Cursor_getMangling(cursor));
    if (clang_getCursorAvailability(cursor) == CXAvailability_NotAvailable) item->problem = "it is marked unavailable";
    check_reserved(item, cursor);
    const char *comment = extract_text(unit, clang_Cursor_getRawCommentText(cursor));
    FOR_EACH (i, item->type->parameters) note_nullability(self, item->type->parameters.items[i], comment);
    APPEND(unit->arena, self->library->items, item);
}

static enum CXChildVisitResult visit_declaration(CXCursor cursor, CXCursor parent, CXClientData user) {
    (void)parent;
    library_reader *self = user;
    const bool is_record = cursor.kind == CXCursor_StructDecl || cursor.kind == CXCursor_UnionDecl;
    const bool is_macro = cursor.kind == CXCursor_MacroDefinition;
    if (!(is_macro || clang_isDeclaration(cursor.kind)) || !owner_of(self, cursor)) return CXChildVisit_Continue;
    if (is_macro) {
        library_note_macro(self, cursor);
    } else if (cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl) {
        add_function_or_variable(self, cursor);
    } else if (cursor.kind == CXCursor_TypedefDecl) {
        bind_item *item = library_declare(self, cursor, BIND_ITEM_TYPEDEF);
        item->type = library_read_type(self, clang_getCursorType(cursor), cursor);
        APPEND(self->unit->arena, self->library->items, item);
    } else if (is_record || cursor.kind == CXCursor_EnumDecl) {
        APPEND(self->unit->arena, self->library->items, read_tagged(self, cursor));
    }
    return is_record ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

/* A type is known by its first typedef, or by one that repeats its tag. */
static enum CXChildVisitResult visit_typedef(CXCursor cursor, CXCursor parent, CXClientData user) {
    (void)parent;
    library_reader *self = user;
    if (cursor.kind != CXCursor_TypedefDecl) return CXChildVisit_Continue;
    const CXType type = clang_getCanonicalType(clang_getTypedefDeclUnderlyingType(cursor));
    if ((type.kind != CXType_Record && type.kind != CXType_Enum) || clang_isConstQualifiedType(type))
        return CXChildVisit_Continue;
    const CXCursor named = clang_getTypeDeclaration(type);
    const char *key = key_of(self, named), *name = spelling_of(self, cursor);
    const char *known = chb_map_get_text(&self->typedefs, key);
    if (!known || *known == '_' || (*name != '_' && !strcmp(name, spelling_of(self, named))))
        chb_map_set_text(self->unit->arena, &self->typedefs, key, name);
    return CXChildVisit_Continue;
}

/* A small struct that nothing describes, such as `srcrect`, is as optional as others of its type and name. */
void library_read_declarations(library_reader *self) {
    const CXCursor root = clang_getTranslationUnitCursor(self->unit->tree);
    clang_visitChildren(root, visit_typedef, self);
    clang_visitChildren(root, visit_declaration, self);
    FOR_EACH (i, self->undocumented) {
        bind_item *parameter = self->undocumented.items[i];
        parameter->may_be_null = parameter->type->inner->size <= SMALL_STRUCT &&
                                 chb_map_get_text(&self->nullable, parameter_key(self, parameter));
    }
    library_read_members(self);
}
