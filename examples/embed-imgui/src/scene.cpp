#include "scene.hpp"

#include <algorithm>

static chb::settings engine_settings() {
    chb::settings settings;
    settings.timeout_ms = 1000;
    return settings;
}

Scene::Scene() : engine(engine_settings()) {
    api.vector<glm::vec2>().property("length", [](glm::vec2 self) { return glm::length(self); });
    api.vector<glm::vec3>();
    api.enumeration<Shape>();
    api.type<Behaviour>().abstract<void(EntityId)>("Start(self)").abstract<void(EntityId, float)>("Update(self, dt)");
    api.type<Entity>()
        .found_by([this](EntityId id) { return find(id); })
        .key([](EntityId id) { return uint32_t(id); }, [](uint32_t number) { return EntityId{number}; })
        .field("name", &Entity::name)
        .field("position", &Entity::position)
        .field("colour", &Entity::colour)
        .field("size", &Entity::size)
        .field("shape", &Entity::shape)
        .field("script", &Entity::script)
        .method("Destroy", [this](const Entity &self) { destroy(self.id); });
    api.function("Scene::Spawn(name)", &Scene::spawn, this);
    api.variable("Scene::time", &std::as_const(time));
    api.function("Draw::Line(from, to, colour, opacity = 1)",
                 [this](glm::vec2 from, glm::vec2 to, glm::vec3 colour, float opacity) {
                     lines.push_back({from, to, colour, opacity});
                 });
    engine.add(api);
}

EntityId Scene::spawn(const std::string &name) {
    Entity &entity = entities.emplace_back();
    entity.name = name;
    return entity.id = EntityId{++last_id};
}

// Ids only grow, so the entities are in their order.
Entity *Scene::find(EntityId id) {
    const auto found =
        std::partition_point(entities.begin(), entities.end(), [id](const Entity &each) { return each.id < id; });
    return found != entities.end() && found->id == id ? &*found : nullptr;
}

void Scene::destroy(EntityId id) {
    Entity *entity = find(id);
    if (!entity) return;
    // The script ends last, since its destructor may use the scene.
    const chb::instance script = std::move(entity->script);
    entities.erase(entities.begin() + (entity - entities.data()));
}

void Scene::attach(EntityId id, const std::string &class_name) {
    chb::handle<Behaviour> script = engine.create(class_name);
    if (Entity *entity = find(id)) {
        entity->has_started = false;
        std::swap(entity->script, script);
    }
}

void Scene::step(float dt) {
    const chb::callable start = engine.method("Start"), update = engine.method("Update");
    time += dt;
    lines.clear();
    // A script may spawn or destroy entities, which moves the rest.
    for (uint32_t number = 1, last = last_id; number <= last; number++) {
        const EntityId id{number};
        Entity *entity = find(id);
        if (!entity || !entity->script) continue;
        const chb::instance script = entity->script;
        if (!std::exchange(entity->has_started, true)) start.call_on(script, id);
        update.call_on(script, id, dt);
    }
}
