class Planet : Hull {
    private Draw::Sprite@ globe;

    void Start() {
        @globe = entity.Get<Draw::Sprite>();
        Timer::Every(0.15f, Routine(this.Turn));
    }

    void Rammed(const string &in attacker, int impact) {
        if (health == 0) return;
        announce(attacker + " hits " + entity.name + ": " + max(0, health - impact) + " health left");
        Tween::Number(1, 0, 0.5f, Tween::NumberSetter(this.Redden));
        PlanetHit event;
        event.impact = impact;
        Events::Broadcast(event);
        Damage(impact);
    }

    void Repair(int amount) {
        if (health == 0 || health == 100) return;
        health = min(health + amount, 100);
        announce("A repair kit mends " + entity.name + ": " + health + " health");
    }

    // The planet stays, burnt, where any other hull would vanish.
    void Wrecked() override {
        explode(transform.position, 14, GOLD);
        Events::Broadcast(Defeat);
    }

    private void Turn() { globe.frame++; }
    private void Redden(float heat) { globe.color = Color(0xffffff).lerp(RED, health == 0 ? 1.0f : heat); }
}
