const int Columns = 10, Rows = 5;

class Game : Behaviour {
    [Serialize] int balls = 3;
    int score, level, standing;
    array<Entity> bricks(Columns * Rows);

    void Start() { Build(); }

    void Build() {
        const array<uint> colors = {0x4fc3f7, 0x66d977, 0xffd54f, 0xff9448, 0xf2555a};
        for (standing = 0; standing < Columns * Rows; standing++) {
            const int column = standing % Columns, row = standing / Columns;
            bricks[standing] = Scene::Spawn("Brick", fixed3(fixed(column * 3) - 13.5, fixed(row) + 3.5, 0));
            bricks[standing].Get<Draw::Shape>().color = Color(colors[row]);
        }
        level++;
        println("level " + level);
    }

    // True if there was a brick at that point.
    bool Break(fixed x, fixed y) {
        const int column = int(floor((x + 15) / 3)), row = int(floor(y - 3));
        if (column < 0 || column >= Columns || row < 0 || row >= Rows) return false;
        Entity brick = bricks[row * Columns + column];
        if (!brick.valid) return false;
        brick.Destroy();
        score += 10 * (row + 1);
        println("step " + Time::StepCount() + ": hit at " + x + ", " + y + " for " + score);
        if (--standing == 0) Build();
        return true;
    }

    void LoseBall() {
        if (--balls > 0) return;
        println("game over with " + score);
        Scene::Request("main");
    }

    void FrameUpdate(fixed elapsed) {
        Screen::Text("SCORE " + score, 16, 12);
        Screen::Text("BALLS " + balls, Screen::Width() - 16, 12, 16, Color(0xffffff), Screen::Right);
    }
}
