#include "game.hpp"

#include <cstdio>

int main(int count, char **arguments) {
    Game game;
    const bool is_written = count == 2 && game.errors.empty() && game.engine.write_registry(arguments[1]);
    std::fputs(game.errors.c_str(), stderr);
    return is_written ? 0 : 1;
}
