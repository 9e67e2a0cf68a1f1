#include "request.h"

#include "lang/angelscript/protocol.h"

#include <cstdlib>
#include <cstring>
#include <unordered_set>

using namespace AngelScript;

namespace {

struct Record {
    char tag;
    const char *space, *type, *text;
    int number;

    bool has(as_trait trait) const { return std::strchr(text, trait); }
};

// The compiler only needs an identity for each literal, and its bytes back when it saves the module.
class Literals final : public asIStringFactory {
    std::unordered_set<std::string> texts;

    const void *GetStringConstant(const char *data, asUINT length) override {
        return &*texts.emplace(data, length).first;
    }
    int ReleaseStringConstant(const void *) override { return asSUCCESS; }
    int GetRawStringData(const void *literal, char *data, asUINT *length) const override {
        const auto &text = *static_cast<const std::string *>(literal);
        if (length) *length = static_cast<asUINT>(text.size());
        if (data) text.copy(data, text.size());
        return asSUCCESS;
    }
};

int record_number;

void never_called(asIScriptGeneric *) { std::abort(); }

bool can_be_array_element(asITypeInfo *instance, bool &) {
    int id = instance->GetSubTypeId();
    const asITypeInfo *element = instance->GetSubType();
    if (!element || (id & asTYPEID_OBJHANDLE) || !(id & asTYPEID_MASK_OBJECT)) return id != asTYPEID_VOID;
    if (!(element->GetFlags() & asOBJ_REF)) return true;
    for (asUINT i = 0; i < element->GetFactoryCount(); i++)
        if (element->GetFactoryByIndex(i)->GetParamCount() == 0) return true;
    return false;
}

bool can_be_weak_target(asITypeInfo *instance, bool &) {
    const asITypeInfo *target = instance->GetSubType();
    if (!target || (instance->GetSubTypeId() & asTYPEID_OBJHANDLE)) return false;
    bool stands_for_c_class = (target->GetFlags() & asOBJ_SCRIPT_OBJECT) && !target->GetModule();
    for (asUINT i = 0; i < target->GetBehaviourCount(); i++) {
        asEBehaviours behaviour;
        target->GetBehaviourByIndex(i, &behaviour);
        if (behaviour == asBEHAVE_GET_WEAKREF_FLAG) return true;
    }
    return stands_for_c_class;
}

bool add_behaviour(asIScriptEngine *engine, const char *type, asEBehaviours behaviour, const char *declaration) {
    return engine->RegisterObjectBehaviour(type, behaviour, declaration, asFUNCTION(never_called), asCALL_GENERIC) >= 0;
}

bool add_template(asIScriptEngine *engine, const Record &record, asDWORD flags) {
    std::string declaration = record.type;
    declaration.insert(declaration.find('<') + 1, "class ");
    auto rule = record.has(AS_TRAIT_ARRAY) ? can_be_array_element : can_be_weak_target;
    return engine->RegisterObjectType(declaration.c_str(), record.number, flags | asOBJ_TEMPLATE) >= 0 &&
           engine->RegisterObjectBehaviour(record.type, asBEHAVE_TEMPLATE_CALLBACK, "bool f(int&in, bool&out)",
                                           asFUNCTION(rule), asCALL_CDECL) >= 0;
}

bool add_type(asIScriptEngine *engine, const Record &record, asDWORD flags) {
    if (record.has(AS_TRAIT_ARRAY) || record.has(AS_TRAIT_WEAK)) return add_template(engine, record, flags);
    return engine->RegisterObjectType(record.type, record.number, flags) >= 0;
}

bool add_value_type(asIScriptEngine *engine, const Record &record) {
    static Literals literals;
    bool is_plain = record.has(AS_TRAIT_PLAIN);
    asDWORD flags = asOBJ_VALUE;
    if (is_plain) flags |= asOBJ_POD;
    if (record.has(AS_TRAIT_HANDLE)) flags |= asOBJ_ASHANDLE;
    return add_type(engine, record, flags) &&
           (is_plain || add_behaviour(engine, record.type, asBEHAVE_DESTRUCT, "void f()")) &&
           (!record.has(AS_TRAIT_STRING) || engine->RegisterStringFactory(record.type, &literals) >= 0);
}

bool add_object_type(asIScriptEngine *engine, const Record &record) {
    return add_type(engine, record, asOBJ_REF) && add_behaviour(engine, record.type, asBEHAVE_ADDREF, "void f()") &&
           add_behaviour(engine, record.type, asBEHAVE_RELEASE, "void f()") &&
           (!record.has(AS_TRAIT_WATCHED) ||
            add_behaviour(engine, record.type, asBEHAVE_GET_WEAKREF_FLAG, "int &f()")) &&
           (!record.has(AS_TRAIT_ARRAY) || engine->RegisterDefaultArrayType(record.type) >= 0);
}

// A C function may take `?&inout`, which lowering makes safe. A script's own function may not.
bool register_function(asIScriptEngine *engine, const char *declaration) {
    engine->SetEngineProperty(asEP_ALLOW_UNSAFE_REFERENCES, true);
    int id = engine->RegisterGlobalFunction(declaration, asFUNCTION(never_called), asCALL_GENERIC);
    engine->SetEngineProperty(asEP_ALLOW_UNSAFE_REFERENCES, false);
    return id >= 0;
}

bool apply_record(asIScriptModule *module, const Record &record) {
    asIScriptEngine *engine = module->GetEngine();
    const char *type = record.type, *text = record.text;
    if (engine->SetDefaultNamespace(record.space) < 0) return false;
    switch (record.tag) {
    case AS_REQUEST_VALUE_TYPE: return add_value_type(engine, record);
    case AS_REQUEST_OBJECT_TYPE: return add_object_type(engine, record);
    case AS_REQUEST_INTERFACE: return engine->RegisterInterface(type) >= 0;
    case AS_REQUEST_ENUM: return engine->RegisterEnum(type) >= 0;
    case AS_REQUEST_ENUMERATOR: return engine->RegisterEnumValue(type, text, record.number) >= 0;
    case AS_REQUEST_CONSTRUCTOR: return add_behaviour(engine, type, asBEHAVE_CONSTRUCT, text);
    case AS_REQUEST_FACTORY: return add_behaviour(engine, type, asBEHAVE_FACTORY, text);
    case AS_REQUEST_LIST_FACTORY: return add_behaviour(engine, type, asBEHAVE_LIST_FACTORY, text);
    case AS_REQUEST_METHOD:
        return engine->RegisterObjectMethod(type, text, asFUNCTION(never_called), asCALL_GENERIC) >= 0;
    case AS_REQUEST_INTERFACE_METHOD: return engine->RegisterInterfaceMethod(type, text) >= 0;
    case AS_REQUEST_FIELD: return engine->RegisterObjectProperty(type, text, record.number) >= 0;
    case AS_REQUEST_FUNCDEF: return engine->RegisterFuncdef(text) >= 0;
    case AS_REQUEST_FUNCTION: return register_function(engine, text);
    case AS_REQUEST_SECTION_TEXT: return module->AddScriptSection(type, text) >= 0;
    default: return false;
    }
}

bool read_record(const std::string &request, size_t &at, Record &record) {
    char tag = request[at++];
    const char *fields[AS_RECORD_FIELDS];
    for (const char *&field : fields) {
        size_t end = request.find('\0', at);
        if (end == std::string::npos) return false;
        field = &request[at];
        at = end + 1;
    }
    record = {tag, fields[0], fields[1], fields[2], std::atoi(fields[3])};
    return true;
}

} // namespace

bool apply_request(const std::string &request, asIScriptModule *module) {
    for (size_t at = 0; at < request.size();) {
        record_number++;
        Record record = {0, "", "", "", 0};
        if (read_record(request, at, record) && apply_record(module, record)) continue;
        std::string message = "cannot declare '" + std::string(*record.text ? record.text : record.type);
        module->GetEngine()->WriteMessage("", 0, 0, asMSGTYPE_ERROR,
                                          (message + "' to AngelScript; is its name already taken?").c_str());
        return false;
    }
    record_number = 0;
    return true;
}

int current_record() { return record_number; }
