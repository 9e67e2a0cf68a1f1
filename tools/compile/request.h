// Carries out the records of a request: declarations go to the engine, and source code to the module.
#ifndef CHERUB_COMPILE_REQUEST_H
#define CHERUB_COMPILE_REQUEST_H

#include <angelscript.h>

#include <string>

// False after a message about the record that failed. `request` must outlive the module's build.
bool apply_request(const std::string &request, AngelScript::asIScriptModule *module);

// The number of the record that is being carried out, from 1, or else 0.
int current_record();

#endif
