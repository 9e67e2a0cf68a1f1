// A thing that walks and fights.
abstract class Actor : Thing {
    [EditAnywhere, Range(1, 99)] int maxHealth = 10;
    [EditAnywhere, Range(0, 20)] int strength = 2;
    [EditAnywhere, Range(0, 10)] int armour;
    [ShowInInspector] int health;
    // The number of turns that it will miss.
    [ShowInInspector] int frozen;

    bool IsRemembered() override { return false; }

    void Step(Cell to) {
        Face(to);
        cell = to;
        if (level.TileAt(to) == Tile::Door) level.SetTile(to, Tile::Floor);
    }

    void Attack(Actor@ target) {
        Face(target.cell);
        transform.position = lerp(CenterOf(cell), CenterOf(target.cell), fixed(0.6));
        target.Hurt(max(1, Random::Int(strength / 2 + 1, strength + 1) - target.armour), entity.name);
    }

    void Hurt(int damage, string cause) {
        health = max(health - damage, 0);
        flash = 1;
        Float("-" + damage, cell, this is hero ? 0xff5050 : 0xffe080);
        if (health == 0) Die(cause);
    }

    void Heal(int amount) {
        amount = min(amount, maxHealth - health);
        health += amount;
        if (amount > 1) Float("+" + amount, cell, 0x70f080);
    }

    void Die(string cause) {
        Burst(cell, 0xc03040);
        Vanish();
    }

    void Update(fixed dt) override {
        Thing::Update(dt);
        if (!IsLit()) return;
        if (frozen > 0) Draw::Box(transform.position, 1, 1, Color(120, 200, 255, 128), 4);
        if (health == maxHealth || this is hero) return;
        fixed share = fixed(health) / maxHealth;
        Draw::Box(transform.position + fixed3((share - 1) / 2, 0.58, 0), share, 0.1, Color(0xe04050), 4);
    }

    private void Face(Cell to) {
        if (to.x != cell.x) entity.Get<Draw::Sprite>().width = to.x > cell.x ? 1 : -1;
    }
}
