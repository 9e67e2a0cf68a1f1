#pragma once

#include "scene.hpp"

// Draws, in the current window, an editor for each field that is marked ShowInInspector or EditAnywhere.
void inspect_script(Scene &scene, const chb::instance &script);

// The same after the entity's own fields, with a choice of script.
void inspect_entity(Scene &scene, EntityId id);
