/* The classes that scripts name in literals, as in ClassRef("Enemy"), so that a wrong one is found before it runs. */
#ifndef CHERUB_TOOL_CLASS_LITERALS_H
#define CHERUB_TOOL_CLASS_LITERALS_H

#include "build/program.h"

#include <cherub/registry.h>

typedef struct cli_class_literal {
    chb_bytes name;
    chb_location location;
} cli_class_literal;
typedef LIST(cli_class_literal) cli_class_literals;

/* As chb_program_load, and lists them. */
chb_program *cli_load_with_class_literals(const chb_program_desc *desc, chb_arena *arena, cli_class_literals *literals);
void cli_check_class_literals(cli_class_literals literals, const chb_registry *registry, chb_diagnostics *diagnostics);

#endif
