class Planet : Hull {
    [EditAnywhere] float radius = 3;
    [Serialize] int score;
    [Serialize] int kills;
    [Serialize] array<Entity> attackers;

    bool IsUnderAttack() {
        while (!attackers.isEmpty() && !attackers[attackers.length() - 1].valid) attackers.removeLast();
        return !attackers.isEmpty();
    }

    void Rammed(const string &in attacker, int impact) {
        Damage(impact);
        announce(attacker + " hits " + entity.name + ": " + health + " health left");
    }

    // The planet stays, for the Invasion to see that it has fallen.
    void Wrecked() override {}
}
