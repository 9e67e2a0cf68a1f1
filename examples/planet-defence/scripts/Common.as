// Seconds of play, which the Invasion counts.
float clock;

void announce(const string &in news) { println("[" + formatFloat(clock, "", 4, 1) + " s] " + news); }

// About the vertical axis.
vec3 turned(const vec3 &in v, float radians) {
    float c = cos(radians), s = sin(radians);
    return vec3(v.x * c - v.z * s, v.y, v.x * s + v.z * c);
}

void spawnEnemy(const string &in kind, Planet@ planet, const vec3 &in position) {
    Entity ship = Scene::CreateEntity(kind);
    ship.transform.position = position;
    @cast<Enemy>(ship.AddScript(kind)).planet = planet;
    planet.attackers.insertLast(ship);
}
