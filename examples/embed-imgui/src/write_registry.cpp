#include "scene.hpp"

int main(int count, char **arguments) { return count == 2 && Scene().engine.write_registry(arguments[1]) ? 0 : 1; }
