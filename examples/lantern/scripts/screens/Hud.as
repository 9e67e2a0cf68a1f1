// The hero's state, the pack, a small map, and the ending.
class Hud : Behaviour {
    void FrameUpdate(fixed elapsed) {
        Screen::Box(0, 0, 640, 32, Color(0x100e1a));
        Bar(8, "life " + hero.health, hero.health, hero.maxHealth, Color(0xb83048));
        Bar(136, "oil", hero.oil, 400, Color(0xb87820));
        Bar(264, "rank " + hero.rank, hero.experience, hero.NextRankAt(), Color(0x4058b0));
        Screen::Text("$" + hero.gold + "  depth " + level.depth + "/" + level.lastDepth, 632, 8, 16, Color(Ink::Story),
                     Screen::Right);
        DrawPack();
        DrawMap();
        if (hero.fate == Fate::Waiting)
            Banner("LANTERN", "Win the Ember from the dark\nArrows move   X explores   Tab picks\n"
                              "E uses   F5 saves   F9 loads\nPress E");
        if (hero.fate == Fate::Dead) Banner("THE LIGHT GOES OUT", "E starts again   F9 loads");
        if (hero.fate == Fate::Won)
            Banner("THE EMBER IS YOURS", level.turn + " turns and $" + hero.gold + "\nE starts again");
    }

    private void Bar(int x, const string &in label, int value, int most, Color color) {
        Screen::Box(x, 6, 120, 20, Color(0x262038));
        Screen::Box(x, 6, 120 * min(value, most) / most, 20, color);
        Screen::Text(label, x + 6, 8);
    }

    private void DrawPack() {
        array<string>@ lines = hero.pack.Describe();
        Screen::Box(470, 386, 170, 94, Color(0x1a1628));
        for (uint i = 0; i < lines.length(); i++) Screen::Text(lines[i], 476, 392 + 17 * i, 16, Color(Ink::Plain));
        Screen::Text(hero.pack.Hint(), 634, 466, 8, Color(Ink::Story), Screen::Right);
    }

    // Each run of known floor in a row is one box.
    private void DrawMap() {
        for (int y = 0; y < level.height; y++)
            for (int x = 0, run = 0; x < level.width; x++) {
                if (level.WasSeen(Cell(x, y)) && level.TileAt(Cell(x, y)) != Tile::Wall) run++;
                else if (run > 0) {
                    Mark(Cell(x - run, y), run, Color(150, 150, 210, 128));
                    run = 0;
                }
            }
        if (level.WasSeen(level.farthest)) Mark(level.farthest, 1, Color(Ink::Good));
        Mark(hero.cell, 1, Color(Ink::Story));
    }

    private void Mark(Cell cell, int length, Color color) {
        Screen::Box(514 + 3 * cell.x, 114 - 3 * cell.y, 3 * length, 3, color);
    }

    private void Banner(const string &in title, const string &in text) {
        Screen::Box(0, 240, 640, 136, Color(8, 6, 16, 200));
        Screen::Text(title, 320, 252, 32, Color(Ink::Story), Screen::Center);
        Screen::Text(text, 320, 298, 16, Color(Ink::Plain), Screen::Center);
    }
}
