Level@ level;

// The floor that the hero is on, with all that is in it.
class Level : Dungeon {
    [EditAnywhere, Range(1, 9), Tooltip("The depth at which the dragon keeps the Ember")] int lastDepth = 5;
    [ShowInInspector] int depth;
    [ShowInInspector] int turn;
    array<Thing@> things;

    void Start() { @level = this; }

    void Build(int newDepth) {
        while (!things.isEmpty()) things[things.length() - 1].Vanish();
        depth = newDepth;
        Generate();
        if (depth < lastDepth) SetTile(farthest, Tile::Stairs);
        else SpawnMonster("dragon", farthest);
        hero.Place(entrance);
        Look();
    }

    void Descend() {
        Build(depth + 1);
        Say(depth < lastDepth ? "You reach depth " + depth + "." : "The air is hot. The Ember is near.", Ink::Story);
    }

    void Furnish(Cell low, Cell high) override {
        for (int count = Random::Int(1, 1 + depth / 2); count > 0; count--)
            SpawnMonster(PickMonster(depth), FreeCell(low, high));
        if (Chance(55)) SpawnLoot(PickItem(depth), FreeCell(low, high));
        if (Chance(25)) Scene::CreateEntity("chest").AddScript<Chest>().Enter(FreeCell(low, high));
        if (Chance(15 * depth)) Scene::CreateEntity("spikes").AddScript<Spikes>().Enter(FreeCell(low, high));
    }

    // A room has at least twelve squares, which is more than Furnish fills.
    private Cell FreeCell(Cell low, Cell high) {
        Cell cell;
        do {
            cell.x = Random::Int(low.x, high.x);
            cell.y = Random::Int(low.y, high.y);
        } while (cell == farthest || !ThingsAt(cell).isEmpty());
        return cell;
    }

    array<Thing@>@ ThingsAt(Cell cell) {
        array<Thing@> found;
        for (uint i = 0; i < things.length(); i++)
            if (things[i].cell == cell) found.insertLast(things[i]);
        return found;
    }

    Actor@ ActorAt(Cell cell) {
        if (hero.cell == cell) return hero;
        for (uint i = 0; i < things.length(); i++)
            if (things[i].cell == cell && cast<Actor>(things[i]) !is null) return cast<Actor>(things[i]);
        return null;
    }

    bool IsFree(Cell cell) { return TileAt(cell) != Tile::Wall && ActorAt(cell) is null; }

    // The monsters that the hero can see, nearest first.
    array<Actor@>@ ActorsInSight() {
        array<Actor@> found;
        for (uint i = 0; i < things.length(); i++) {
            Actor@ actor = cast<Actor>(things[i]);
            if (actor is null || !actor.IsLit()) continue;
            uint place = 0;
            while (place < found.length() && StepsAt(found[place].cell) <= StepsAt(actor.cell)) place++;
            found.insertAt(place, actor);
        }
        return found;
    }

    void Look() {
        Illuminate(hero.cell, hero.LightRadius());
        Survey(hero.cell);
    }

    // Everything else moves, once the hero has.
    void EndTurn() {
        turn++;
        Look();
        array<Thing@> movers = things;
        for (uint i = 0; i < movers.length() && hero.IsPlaying(); i++)
            if (movers[i].entity.valid) movers[i].TakeTurn();
        Look();
    }
}

bool Chance(int percent) { return Random::Int(1, 100) <= percent; }

fixed3 CenterOf(Cell cell) { return fixed3(cell.x, cell.y, 0); }
