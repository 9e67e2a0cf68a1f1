// The host's own entities. Cherub knows them only as the constructor of Scene binds them.
#pragma once

#include <cherub/cherub.hpp>
#include <glm/glm.hpp>

enum class EntityId : uint32_t { none };
enum class Shape { Disc, Ring, Diamond };
struct Behaviour;

struct Entity {
    EntityId id{};
    std::string name;
    glm::vec2 position{};
    glm::vec3 colour{1, 1, 1};
    float size = 10;
    Shape shape = Shape::Disc;
    chb::handle<Behaviour> script;
    bool has_started = false;
};

CHB_BIND_VALUE(vec2, glm::vec2);
CHB_BIND_VALUE(vec3, glm::vec3);
CHB_BIND_ENUM(Shape, Shape);
CHB_BIND_MOVING(Entity, Entity, EntityId);
CHB_BIND_INTERFACE(Behaviour, Behaviour);

struct Line {
    glm::vec2 from, to;
    glm::vec3 colour;
    float opacity;
};

class Scene {
  public:
    std::vector<Entity> entities;
    std::vector<Line> lines; // what scripts drew in the latest step
    float time = 0;
    chb::module api{"scene"};
    chb::engine engine;

    Scene();
    EntityId spawn(const std::string &name);
    Entity *find(EntityId id);
    void destroy(EntityId id);
    void attach(EntityId id, const std::string &class_name);
    void step(float dt);

  private:
    uint32_t last_id = 0;
};
