Entity Spawn(const string &in name, vec3 colour, float size, Behaviour@ script) {
    Entity entity = Scene::Spawn(name);
    entity.colour = colour;
    entity.size = size;
    @entity.script = script;
    return entity;
}

Orbit@ Around(Entity centre, float radius, float period) {
    Orbit orbit;
    orbit.centre = centre;
    orbit.radius = radius;
    orbit.period = period;
    return orbit;
}

// Gives the entity to select.
Entity Populate() {
    Entity sun = Spawn("Sun", vec3(1, 0.78f, 0.3f), 40, Pulse());
    Spawn("Venus", vec3(0.9f, 0.7f, 0.55f), 11, Around(sun, 110, 8));
    Entity earth = Spawn("Earth", vec3(0.3f, 0.6f, 1), 14, Around(sun, 205, 14));
    Spawn("Moon", vec3(0.8f, 0.8f, 0.85f), 5, Around(earth, 56, 3));
    Entity mars = Spawn("Mars", vec3(0.95f, 0.4f, 0.3f), 10, Around(sun, 300, 26));

    Chase chase;
    chase.target = mars;
    Spawn("Probe", vec3(0.5f, 1, 0.7f), 7, chase).position = vec2(-250, 280);
    return earth;
}
