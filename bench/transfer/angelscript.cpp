// The same through AngelScript's serializer add-on: prints a checksum, and the CPU milliseconds of Store and Restore.
#include <angelscript.h>
#include <angelscript/scriptarray.h>
#include <angelscript/scriptstdstring.h>
#include <angelscript/serializer.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>

#include "script.h"

using namespace AngelScript;

// The add-on knows neither type by itself.
struct Strings : CUserType {
    void Store(CSerializedValue *value, void *address) override {
        value->SetUserData(new std::string(*static_cast<std::string *>(address)));
    }
    void Restore(CSerializedValue *value, void *address) override {
        *static_cast<std::string *>(address) = *static_cast<std::string *>(value->GetUserData());
    }
    void CleanupUserData(CSerializedValue *value) override { delete static_cast<std::string *>(value->GetUserData()); }
};

struct Arrays : CUserType {
    void Store(CSerializedValue *value, void *address) override {
        auto *array = static_cast<CScriptArray *>(address);
        for (asUINT i = 0; i < array->GetSize(); i++)
            value->m_children.push_back(new CSerializedValue(value, "", "", array->At(i), array->GetElementTypeId()));
    }
    void Restore(CSerializedValue *value, void *address) override {
        auto *array = static_cast<CScriptArray *>(address);
        array->Resize(static_cast<asUINT>(value->m_children.size()));
        for (asUINT i = 0; i < array->GetSize(); i++)
            value->m_children[i]->Restore(array->At(i), array->GetElementTypeId());
    }
};

static asIScriptModule *compile(asIScriptEngine *engine, const char *name, const char *text) {
    asIScriptModule *module = engine->GetModule(name, asGM_ALWAYS_CREATE);
    module->AddScriptSection(name, text);
    if (module->Build() < 0) exit(1);
    return module;
}

static int call(asIScriptContext *context, asIScriptFunction *function, int argument) {
    context->Prepare(function);
    if (function->GetParamCount()) context->SetArgDWord(0, static_cast<asDWORD>(argument));
    if (context->Execute() != asEXECUTION_FINISHED) exit(1);
    return static_cast<int>(context->GetReturnDWord());
}

int main(int count, char **arguments) {
    if (count != 2) return 2;
    asIScriptEngine *engine = asCreateScriptEngine();
    RegisterStdString(engine);
    RegisterScriptArray(engine, true);
    asIScriptContext *context = engine->CreateContext();
    asIScriptModule *old = compile(engine, "old", OLD_SCRIPT), *next = compile(engine, "new", NEW_SCRIPT);
    call(context, old->GetFunctionByName("Fill"), static_cast<int>(strtol(arguments[1], nullptr, 10)));

    CSerializer serializer;
    serializer.AddUserType(new Strings, "string");
    serializer.AddUserType(new Arrays, "array");
    const clock_t start = clock();
    serializer.Store(old);
    serializer.Restore(next);
    const double pause = static_cast<double>(clock() - start) * 1000 / CLOCKS_PER_SEC;
    printf("%d %f\n", call(context, next->GetFunctionByName("Check"), 0), pause);
    fflush(stdout);
    _Exit(0);
}
