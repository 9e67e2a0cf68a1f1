// Cherub for C++17 hosts: a header-only layer over the C API. docs/cpp.md is the guide.
//
//     CHB_BIND_VALUE(vec3, glm::vec3);
//     CHB_BIND_OBJECT(Ship, Ship);
//
//     chb::module api("game");
//     api.vector<glm::vec3>();
//     api.type<Ship>().field("position", &Ship::position).method("Fire", &Ship::fire);
//     api.function("Find", [&](const std::string &name) { return fleet.find(name); });
//
//     chb::engine engine;
//     engine.add(api);
//     engine.load(game_scripts);
//     engine.create("Pilot").call("Update", 0.016f);
#ifndef CHERUB_CHERUB_HPP
#define CHERUB_CHERUB_HPP

#include <cherub/cpp/engine.hpp>
#include <cherub/cpp/enumerators.hpp>
#include <cherub/cpp/type_builder.hpp>

#endif
