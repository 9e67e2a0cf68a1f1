// A small C++ engine, and what it shows to scripts.
#pragma once

#include <cherub/cherub.hpp>
#include <glm/glm.hpp>

#include <list>

enum class Key : uint8_t { Up, Down, Escape = 200 };
enum Layer { GROUND = -3, SKY = 5000 };
enum class EntityId : uint32_t {};

struct Tuning {
    float speed = 2.5f;
    Layer layer = SKY;
    glm::vec3 axis{0, 1, 0};
};

struct Rank {
    int level;
    bool operator<(Rank other) const { return level < other.level; }
    Rank operator%(int modulus) const { return {level % modulus}; }
};

struct Named {
    std::string name;
    virtual ~Named() = default;
    const std::string &title() const noexcept { return name; }
};

struct Ship : Named {
    glm::vec3 position{};
    int serial = 0;
    Key key = Key::Up;
    glm::vec3 forward() const { return {0, 0, -1}; }
    void move(const glm::vec3 &step, float times) { position += step * times; }
};

// Scripts own these.
struct Ledger {
    static inline int living = 0;
    std::vector<int> entries;
    explicit Ledger(int first) : entries{first} { living++; }
    Ledger(const Ledger &other) : entries(other.entries) { living++; }
    ~Ledger() { living--; }
};

struct Behaviour;

struct Entity {
    EntityId id;
    int health;
    chb::handle<Behaviour> script;
};

using Timer = std::function<int(int, const std::string &)>;

CHB_BIND_VALUE(vec3, glm::vec3);
CHB_BIND_VALUE(Tuning, Tuning);
CHB_BIND_VALUE(Rank, Rank);
CHB_BIND_ENUM(Key, Key);
CHB_BIND_ENUM(Layer, Layer);
CHB_BIND_OBJECT(Ship, Ship);
CHB_BIND_OBJECT(Ledger, Ledger);
CHB_BIND_MOVING(Entity, Entity, EntityId);
CHB_BIND_INTERFACE(Behaviour, Behaviour);
CHB_BIND_CALLBACK(Timer, Timer);

// The engine comes last and so ends first, while the others still hold handles.
struct Game {
    std::list<Ship> ships;
    std::vector<Entity> entities;
    Timer timer;
    int score = 0, unwound = 0;
    const float gravity = 9.5f;
    uint32_t last_id = 0;
    std::string printed, errors;
    chb::module api{"game"};
    chb::engine engine;

    Game();
    chb::engine start();
    Entity *find(EntityId id);
    EntityId spawn(int health);
};
