/* Marks the parts of a C header that scripts may use. A C compiler sees nothing of the marks; cherub-extract reads
 * them, with the comment above each declaration, and writes the descriptors.
 *
 * Each takes a list of attributes, such as `EditAnywhere, Range(0, 20), Id = "..."`. All are kept for the host to
 * query. `Name = "Turret"` and `Namespace = "ai"` say what scripts call any declaration; the other attributes that
 * have a meaning are listed with their macros. */
#ifndef CHERUB_ANNOTATIONS_H
#define CHERUB_ANNOTATIONS_H

#if defined(CHB_EXTRACTING)
#define CHB_ANNOTATION(text) __attribute__((annotate(text)))
#else
#define CHB_ANNOTATION(text)
#endif

/* `typedef struct CHB_CLASS() Turret {...} Turret;` is a counted object. Its first member is its parent: another class,
 * or chb_base. Blueprintable lets it be a parent, and Abstract forbids instances of exactly this class.
 *   Host        any struct that the host owns: see chb_revoke. `Retain = "f"` and `Release = "g"` name its counting
 *   Interface   its only member is a chb_object, and its methods are CHB_EVENT(Abstract) */
#define CHB_CLASS(...) CHB_ANNOTATION("chb:class:" #__VA_ARGS__)

/* `typedef struct CHB_STRUCT() Damage {...} Damage;` is a value. All zeros must be a valid one. */
#define CHB_STRUCT(...) CHB_ANNOTATION("chb:struct:" #__VA_ARGS__)

/* `typedef enum CHB_ENUM() Team {...} Team;` With `Prefix = "TEAM_"`, scripts write the enumerators without it. */
#define CHB_ENUM(...) CHB_ANNOTATION("chb:enum:" #__VA_ARGS__)

/* A field of a class or struct, or a global variable. A pointer to a class, and a chb_string, hold a reference.
 *   Default = 100   a C constant, a string, or for a struct a list: (0, 1, 0)
 *   Element = "int" of a `chb_array *`, as scripts name it; also before a parameter, and in CHB_FUNCTION for a result
 *   ReadOnly        scripts cannot assign it
 *   Private, Protected */
#define CHB_PROPERTY(...) CHB_ANNOTATION("chb:property:" #__VA_ARGS__)

/* A function. It is a method if its first parameter is an annotated type, and either that parameter is named `self` or
 * the function is named `Type_Method`; scripts call it without the prefix. Before all others it may take a
 * `chb_context *`, which scripts do not see. Objects are lent, both ways; a chb_string that it returns is the caller's.
 * A pointer to a constant value is `const T &in`, and to any other value `T &out`.
 *   Accessor        named get_x or set_x, and used as the property x; a returned pointer to a value is `T &`
 *   Validated       such a getter of a class: what scripts write through its result goes to the setter instead
 *   Constructor     of the struct that it returns
 *   Destructor      `void (Type *self)` of a class: runs at the last release, before the fields are released
 *   Guard           `void (Type *self)` of a class: raises an exception if scripts must no longer call the object
 *   Owned           the object that it returns comes with a reference for the caller
 *   ReturnsSelf     returns void in C, and the receiver to scripts, as opAddAssign must
 *   Generic         takes a class's name last and returns an object: `f<T>()` means `cast<T>(f("T"))`
 *   Operator = "*"  its parameters are the operands; the compound and reversed forms are derived
 *   Resolver        `Target *(chb_context *, Id)`: scripts hold an Id, and use it as the Target that this finds
 *   ToKey, FromKey  to and from the number or string that JSON has in place of a type
 *   Keeps           it keeps its callback and user data, until chb_callback_release
 *   Defaults(amount = 1, label = "none")   default arguments, as script source
 *   Addition        a script's own declaration of this name hides it; also for types
 *   Private, Protected
 * An operator is a method with AngelScript's name for it: opAdd, opEquals. Promises to the optimiser: Pure (no side
 * effects), NeverFails (raises no exception) and Contained (changes no script value but its arguments, and runs no
 * script code). */
#define CHB_FUNCTION(...) CHB_ANNOTATION("chb:function:" #__VA_ARGS__)

/* A method that children may override, in any language.
 *   Override        it replaces a parent's event of the same name and signature
 *   Abstract        it has no body, and makes its class abstract
 *   Final           no child may override it again
 *   Batched         translated overrides get an `invoke_each`; it returns nothing, and takes only plain values */
#define CHB_EVENT(...) CHB_ANNOTATION("chb:event:" #__VA_ARGS__)

/* `CHB_DISPATCH(Turret, Defeated, self, arguments...)` calls the most derived override of an event, and gives its
 * result; an object in it comes with a reference. Like CHB_TYPE_OF, it needs the generated header, which the build
 * includes ahead of every C file. For an Interface, the context comes before `self`. */
#define CHB_DISPATCH(type, event, ...) CHB_DISPATCH_##type##_##event(__VA_ARGS__)

/* The `const chb_type *` of an annotated type, and the `const chb_function *` of an annotated function. */
#define CHB_TYPE_OF(type) CHB_TYPE_OF_##type
#define CHB_FUNCTION_OF(function) CHB_FUNCTION_OF_##function

#endif
