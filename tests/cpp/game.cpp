#include "game.hpp"

#include <stdexcept>

namespace {

Key opposite(Key key) { return key == Key::Up ? Key::Down : Key::Up; }

void bind_values(chb::module &api) {
    api.type<Tuning>().field("speed", &Tuning::speed).field("layer", &Tuning::layer).field("axis", &Tuning::axis);
    api.vector<glm::vec3>().property("length", [](glm::vec3 self) { return glm::length(self); });
    api.type<glm::vec3>().method("Flatten", [](glm::vec3 &self) { self.y = 0; });
    api.type<glm::vec3>().operation("^", [](glm::vec3 a, glm::vec3 b) { return glm::cross(a, b); });
    api.type<Rank>().operators().operation("%", &Rank::operator%).factory([](int level) { return Rank{level}; });
    api.type<Rank>().property(
        "level", [](Rank self) { return self.level; }, [](Rank &self, int level) { self.level = level; });
    api.enumeration<Key>("Input::Key");
    api.enumeration<Layer>("Layer", {{"Ground", GROUND}, {"Sky", SKY}});
    api.function("Input::Opposite", opposite);
    api.function(
        "Join(first, second = \"a, (b\", gap = \"+\")",
        [](std::string first, std::string_view second, const char *gap) { return first.append(gap).append(second); });
    api.function("Same", [](const std::string &text) -> const std::string & { return text; });
    api.function("Double", [](int &number, glm::vec3 &vector) { number *= 2, vector *= 2; });
    api.function("Mix", [](int8_t a, uint16_t b, int64_t c, float d, bool e) { return a + b + double(c) + d + e; });
    api.function("Count", [calls = 0]() mutable { return ++calls; });
}

void bind_objects(chb::module &api, Game &game) {
    api.type<Ship>()
        .field("name", &Ship::name)
        .field("position", &Ship::position)
        .field("key", &Ship::key)
        .read_only("serial", &Ship::serial)
        .property("title", &Ship::title)
        .method("Forward", &Ship::forward)
        .method("Move(step, times = 1)", &Ship::move);
    api.function("Launch", [&]() -> Ship & { return game.ships.emplace_back(); });
    api.function("Scrap", [&](Ship &ship) {
        game.engine.revoke(ship);
        game.ships.remove_if([&](const Ship &each) { return &each == &ship; });
    });
    api.function("IsNull", [](const Ship *ship) { return !ship; });

    api.type<Ledger>().constructor<int>().property("first", [](const Ledger &self) { return self.entries[0]; });
    api.function("OpenLedger", [] { return std::make_unique<Ledger>(8); });
    api.function("CopyLedger", [](const Ledger &ledger) { return ledger; });
    api.function("Ledgers", [] { return Ledger::living; });
}

void bind_entities(chb::module &api, Game &game) {
    api.type<Behaviour>().abstract<void()>("Start").abstract<float(float)>("Update(dt)");
    api.type<Behaviour>().abstract<void(EntityId, const std::string &)>("Hear");
    api.type<Entity>()
        .found_by([&](EntityId id) { return game.find(id); })
        .key([](EntityId id) { return uint32_t(id); }, [](uint32_t number) { return EntityId{number}; })
        .field("health", &Entity::health)
        .field("script", &Entity::script)
        .method("Get<Ship>", [&](const Entity &) { return &game.ships.front(); })
        .method("Destroy", [&](Entity &self) {
            std::swap(self, game.entities.back());
            game.entities.pop_back();
        });
    api.function("Scene::Spawn", &Game::spawn, &game);
}

struct Unwinding {
    int &count;
    ~Unwinding() { count++; }
};

} // namespace

Game::Game() : engine(start()) {
    bind_values(api);
    bind_objects(api, *this);
    bind_entities(api, *this);
    api.variable("Game::score", &score).variable("gravity", &gravity);
    api.function("SetTimer", [this](Timer callback) { timer = std::move(callback); });
    api.function("Score", [](chb_context *cx, int bonus) { return chb::user<Game>(cx).score + bonus; });
    api.function("Nest", [this](int depth) { return engine.call<int>("Descend", depth - 1).value; });
    api.function("Throw", [this](bool is_standard) -> std::string {
        const Unwinding local{unwound};
        if (is_standard) throw std::runtime_error("out of fuel");
        throw 7;
    });
    engine.add(api);
}

chb::engine Game::start() {
    chb::settings settings;
    settings.user = this;
    settings.unpooled = true;
    settings.memory_limit = size_t{64} << 20;
    settings.diagnose = [this](const chb_diagnostic &diagnostic) { errors.append(diagnostic.message).append("\n"); };
    settings.print = [this](std::string_view text) {
        if (text.find("unprintable") == 0) throw std::invalid_argument("cannot print that");
        printed += text;
    };
    return chb::engine(settings);
}

Entity *Game::find(EntityId id) {
    for (Entity &entity : entities)
        if (entity.id == id) return &entity;
    return nullptr;
}

EntityId Game::spawn(int health) { return entities.emplace_back(Entity{EntityId{++last_id}, health, {}}).id; }
