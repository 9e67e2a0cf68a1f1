// Turns the keys into the hero's moves. A key that is held repeats.
class Controls : Behaviour {
    [EditAnywhere, Range(1, 30), Tooltip("Steps between the moves of a held key")] int repeat = 7;
    private int cooldown;
    private uint loadCount = Save::LoadCount();
    private array<string> sides = {"right", "up", "left", "down"};

    void Update(fixed dt) {
        cooldown--;
        if (loadCount != Save::LoadCount()) Say("The game is loaded.", Ink::Story);
        loadCount = Save::LoadCount();
        if (Input::Pressed("load")) Restore();
        else if (hero.fate == Fate::Waiting) Linger();
        else if (hero.IsPlaying()) Play();
        else if (Input::Pressed("use")) Scene::Request("main");
    }

    // The time until the first key differs from play to play, and so do the dungeons.
    private void Linger() {
        Random::Next();
        if (Input::Pressed("use")) hero.Begin();
    }

    private void Restore() {
        if (Save::Exists("lantern")) Save::Load("lantern");
        else Say("There is no saved game.");
    }

    private void Play() {
        if (Input::Pressed("save")) {
            Save::Write("lantern");
            Say("The game is saved.", Ink::Story);
        }
        if (Input::Pressed("next")) hero.pack.SelectNext();
        if (Input::Pressed("use") && hero.pack.UseSelected()) hero.SpendTurn();
        else if (Repeats("rest")) hero.SpendTurn();
        else if (Repeats("explore")) Explore();
        else
            for (int side = 0; side < 4; side++)
                if (Repeats(sides[side])) {
                    hero.Go(hero.cell.Beside(side));
                    break;
                }
    }

    private bool Repeats(const string &in action) {
        bool isFresh = Input::Pressed(action);
        if (!isFresh && !(Input::Held(action) && cooldown <= 0)) return false;
        cooldown = isFresh ? 2 * repeat : repeat;
        return true;
    }

    // Takes the first step of the shortest walk to the goal.
    private void Explore() {
        Cell step = ChooseGoal();
        if (step == hero.cell) {
            hero.SpendTurn();
            return;
        }
        for (int side = 0; level.StepsAt(step) > 1; side = (side + 1) % 4)
            if (level.StepsAt(step.Beside(side)) < level.StepsAt(step)) step = step.Beside(side);
        hero.Go(step);
    }

    // The nearest monster, treasure or unseen square; or else the way on.
    private Cell ChooseGoal() {
        Cell goal = level.farthest;
        int nearest = 255;
        for (uint i = 0; i < level.things.length(); i++) {
            Thing@ thing = level.things[i];
            if (!thing.IsWanted() || level.StepsAt(thing.cell) >= nearest) continue;
            goal = thing.cell;
            nearest = level.StepsAt(goal);
        }
        for (Cell cell; cell.y < level.height; cell.y++)
            for (cell.x = 0; cell.x < level.width; cell.x++) {
                if (level.WasSeen(cell) || level.StepsAt(cell) >= nearest) continue;
                goal = cell;
                nearest = level.StepsAt(goal);
            }
        return goal;
    }
}
