class Wave {
    int scouts, bombers, carriers;
}

// Sends the waves one ship at a time, and ends the game.
class Invasion : Behaviour {
    [EditAnywhere] Planet@ planet;
    [EditAnywhere] array<Wave> waves;
    [EditAnywhere] float secondsBetweenShips = 0.5f;
    [EditAnywhere] float distance = 32;
    [EditAnywhere] uint seed = 1;
    [EditAnywhere] [Tooltip("Switched on before the last wave")] Entity reserve;

    private uint wavesSent;
    private array<string> waiting;
    private float untilNextShip = 1;

    void Start() { announce(planet.entity.name + " has " + planet.health + " health, and " + waves.length() + " waves are coming"); }

    void Update(float dt) {
        clock += dt;
        untilNextShip -= dt;
        if (planet.health == 0)
            Finish("Defeat: " + planet.entity.name + " fell in wave " + wavesSent);
        else if (untilNextShip > 0)
            return;
        else if (!waiting.isEmpty())
            SendShip();
        else if (planet.IsUnderAttack())
            return;
        else if (wavesSent < waves.length())
            BeginWave(waves[wavesSent++]);
        else
            Finish("Victory: " + planet.entity.name + " stands with " + planet.health + " health");
    }

    private void BeginWave(const Wave &in wave) {
        for (int i = 0; i < wave.scouts; i++) waiting.insertLast("Scout");
        for (int i = 0; i < wave.bombers; i++) waiting.insertLast("Bomber");
        for (int i = 0; i < wave.carriers; i++) waiting.insertLast("Carrier");
        announce("Wave " + wavesSent + ": " + waiting.length() + " ships, and the score is " + planet.score);
        if (wavesSent < waves.length() || !reserve.valid) return;
        announce(reserve.name + " comes online");
        reserve.SetActive(true);
    }

    private void SendShip() {
        seed = seed * 1664525 + 1013904223;
        float bearing = (seed >> 16) * (6.2831853f / 65536);
        spawnEnemy(waiting[waiting.length() - 1], planet, turned(vec3(distance, 0, 0), bearing));
        waiting.removeLast();
        untilNextShip = secondsBetweenShips;
    }

    private void Finish(const string &in result) {
        announce(result + ". Ships shot down: " + planet.kills + ". Score: " + planet.score);
        entity.SetActive(false);
        Time::SetPaused(true);
    }
}
