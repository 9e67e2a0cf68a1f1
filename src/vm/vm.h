/* The interpreter: the back end that runs finished IR with no C compiler. */
#ifndef CHERUB_VM_H
#define CHERUB_VM_H

#include "ir/ir.h"

/* Gives every function of a module that has been through ir_finish its `invoke` and `code`, after which
 * `module->descriptor` can be attached to any number of contexts. The code lives in the module's arena. */
void vm_load(ir_module *module);

#endif
