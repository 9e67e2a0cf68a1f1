Hero@ hero;

enum Fate { Waiting, Playing, Dead, Won }

// Carries the lantern, whose light shrinks as its oil burns.
class Hero : Actor {
    [EditAnywhere, Range(0, 400)] int oil = 400;
    int rank = 1;
    int experience;
    int gold;
    Fate fate = Fate::Waiting;
    Pack pack;

    void Start() {
        @hero = this;
        health = maxHealth;
        Show(0, 3);
        pack.Add("potion");
        level.Build(1);
    }

    void Begin() {
        fate = Fate::Playing;
        level.Build(1);
        Say("You light the lantern.", Ink::Story);
    }

    bool IsPlaying() const { return fate == Fate::Playing; }
    int LightRadius() const { return oil == 0 ? 1 : min(3 + oil / 60, 7); }
    int NextRankAt() const { return 8 * rank * rank; }

    // Walks, or attacks what is in the way. A wall takes no turn.
    void Go(Cell to) {
        if (level.TileAt(to) == Tile::Wall) return;
        Actor@ other = level.ActorAt(to);
        if (other !is null) Attack(other);
        else Arrive(to);
        SpendTurn();
    }

    void SpendTurn() {
        if (oil > 0 && --oil == 60) Say("Your lantern gutters.", Ink::Bad);
        if (oil > 0 && level.turn % 8 == 0 && IsPlaying()) Heal(1);
        level.EndTurn();
    }

    void Learn(int amount) {
        for (experience += amount; experience >= NextRankAt(); rank++) {
            maxHealth += 5;
            strength++;
            Heal(10);
            Burst(cell, 0xffe080);
            Say("You grow stronger: rank " + (rank + 1) + ".", Ink::Good);
        }
    }

    void Win() {
        fate = Fate::Won;
        Say("You lift the Ember. The dark is over.", Ink::Story);
    }

    void Die(string cause) override {
        fate = Fate::Dead;
        Show(15, 3);
        Say("You are killed by the " + cause + ".", Ink::Bad);
    }

    private void Arrive(Cell to) {
        Step(to);
        array<Thing@>@ here = level.ThingsAt(to);
        for (uint i = 0; i < here.length(); i++) here[i].Touch();
        if (level.TileAt(to) == Tile::Stairs) level.Descend();
    }
}
