/* Registration by hand, in standard C11 and with no tool: one macro describes a module, in a header of the host's.
 *
 *     CHB_MODULE(game_module, "game_api.h",
 *         value(Vec, "vec2", field(float, x), field(float, y), operator(vec_scale, "*", Vec, Vec, float)),
 *         function(clamp_score, "Game::Clamp", int, int),
 *         variable(int, score, "score"))
 *
 * One C file defines CHB_DEFINE_MODULES before it includes that header, and so gets the descriptors and the
 * `const chb_module game_module`. Translated scripts include the header by the name given, and call its functions
 * directly. Each signature is checked against the C declaration when the host compiles. docs/registration.md is the
 * guide.
 *
 * Items, at most 64 to a list. A type is registered before another holds it in a field, or a callback names it.
 *   function(f, head, result, parameters...)        write `void` for no parameter, as in C
 *   variable(T, name, head)   const_variable(T, name, head)   constant(T, number, head)
 *   enumeration(T, head, {"Name", VALUE}...)
 *   value(T, head, members...)                      a struct that scripts copy
 *   class(T, Parent, head, members...)              a counted object, which starts with `Parent base`
 *   host(T, head, members...)                       an object that the host owns: see chb_revoke
 *   opaque(T, head, members...)                     the same, for an incomplete type
 *   moving(T, Id, find, head, members...)           an object that `T *find(chb_context *, Id)` finds at each use
 *   interface(T, head, members...)                  T is a struct that is never defined
 *   array(T, "array<E>", E)                         T is a typedef of chb_array
 *   callback(T, head, result, parameters...)        T points to a function; `user` marks its `void *`
 * Members
 *   field(T, name)   handle(T, name)   field_as(T, name, head)   property(T, name, head, default)
 *   method, accessor, event, abstract, operator: (f, head, result, parameters...), the receiver included
 *   override(event, f, head, result, parameters...)   inherit(f), for each event of the parent's that it keeps
 *   constructor(f, result, parameters...)   destructor(f, parameters...)   equality(f, a, b)   order(f, a, b)
 *   counted(retain, release)   freed_by(release)    how the host counts or frees what scripts hold
 *   to_key(f, key, self)   from_key(f, self, key)   what JSON and inspectors have in its place
 * Results and parameters
 *   T   ptr(T)   const_ptr(T)   out(T)   owned(T)   id(T)   text   context   void
 *   kept(T), lent(T)                                a callback and then its user data
 *   named(form, "name")   named(form, "name", "default")
 * A head is the name that scripts use, or (name, flags) or (name, flags, CHB_ATTRIBUTES(...)). */
#ifndef CHERUB_REGISTER_H
#define CHERUB_REGISTER_H

#include <cherub/register/types.h>

/* clang-format off */
#define CHB_MODULE(module, header, ...) \
    CHB_API const chb_module module; \
    CHB_DECLARE_ITEMS(module, __VA_ARGS__) \
    CHB_ITEMS(INLINE, module, __VA_ARGS__) \
    CHB_SECOND(CHB_JOIN(CHB_JOIN(CHB_IF, CHB_DEFINE_MODULES), _DEFINING), CHB_NOTHING)(module, header, __VA_ARGS__)

/* For a head: CHB_ATTRIBUTES(CHB_ATTRIBUTE("Serialize"), CHB_RANGE(0, 20), CHB_TEXT_ATTRIBUTE("Tooltip", "In metres")). */
#define CHB_ATTRIBUTES(...) \
    (&(const chb_metadata){CHB_LIST(attributes, attribute_count, const chb_attribute, __VA_ARGS__, {0})})
#define CHB_ATTRIBUTE(word) {word, NULL, 0}
#define CHB_TEXT_ATTRIBUTE(word, text) {word, (const chb_argument[]){{NULL, CHB_ARGUMENT_STRING, text, 0, 0}}, 1}
#define CHB_RANGE(least, most) \
    {"Range", (const chb_argument[]){{NULL, CHB_ARGUMENT_NUMBER, #least, 0, least}, {NULL, CHB_ARGUMENT_NUMBER, #most, 0, most}}, 2}

#define CHB_IF_DEFINING ~, CHB_DEFINE_MODULE
#define CHB_IF1_DEFINING ~, CHB_DEFINE_MODULE
#define CHB_DEFINE_MODULE(module, header, ...) \
    CHB_ITEMS(DEFINE, module, __VA_ARGS__) \
    const chb_module module = { \
        .name = #module, .headers = (const char *const[]){#header}, .header_count = sizeof(#header) > sizeof("\"\""), \
        CHB_LIST(types, type_count, const chb_type *const, CHB_ITEMS(TYPES, module, __VA_ARGS__) NULL), \
        CHB_LIST(globals, global_count, const chb_field, CHB_ITEMS(GLOBALS, module, __VA_ARGS__) {0}), \
        .globals_size = CHB_LENGTH_OF(__VA_ARGS__) * sizeof(chb_slot), \
        CHB_LIST(functions, function_count, const chb_function *const, CHB_ITEMS(FUNCTIONS, module, __VA_ARGS__) NULL)};
/* clang-format on */

/* Null if the module's descriptors agree with one another. Otherwise the first fault, and in `subject` the name of
 * the declaration that has it. An engine does this for each module that it is given. */
CHB_API const char *chb_module_check(const chb_module *module, const char **subject);

#endif
