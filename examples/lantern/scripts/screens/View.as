// The colour of the light on a square: warm near the lantern, and cold where it is only remembered.
Color Shade(Cell cell) {
    int light = level.LightAt(cell);
    if (light == 0) return Color(0x444c78);
    return Color(0x585070).lerp(Color(0xffe2b0), fixed(light) / 255);
}

// Follows the hero, and draws the squares around the camera.
class View : Behaviour {
    void Update(fixed dt) {
        fixed3 goal = CenterOf(hero.cell) - fixed3(0, 1, 0);
        bool isFar = distance(transform.position, goal) > 5;
        transform.position = isFar ? goal : lerp(transform.position, goal, fixed(0.12));
    }

    void FrameUpdate(fixed elapsed) {
        int x = int(round(transform.position.x)), y = int(round(transform.position.y));
        for (Cell cell(0, y - 6); cell.y <= y + 8; cell.y++)
            for (cell.x = x - 11; cell.x <= x + 11; cell.x++)
                if (level.WasSeen(cell)) Draw::Image(ImageOf(cell), CenterOf(cell), 1, Shade(cell), -1);
    }

    private string ImageOf(Cell cell) {
        switch (level.TileAt(cell)) {
        case Tile::Floor: return (cell.x * 7 + cell.y * 13) % 11 == 0 ? "moss" : "floor";
        case Tile::Door: return "door";
        case Tile::Stairs: return "stairs";
        }
        return level.TileAt(cell.Beside(3)) == Tile::Wall ? "rock" : "wall";
    }
}
