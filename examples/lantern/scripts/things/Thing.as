// Anything that stands on a square: a picture that glides after its cell, in the lantern's light.
abstract class Thing : Behaviour {
    [ShowInInspector] Cell cell;
    protected fixed flash;

    // `frame` is a place in images/things.png.
    void Show(int frame, int layer) {
        Draw::Sprite@ sprite = entity.Add<Draw::Sprite>();
        sprite.image = "things";
        sprite.columns = 8;
        sprite.rows = 3;
        sprite.frame = frame;
        sprite.layer = layer;
    }

    void Place(Cell where) {
        cell = where;
        transform.position = CenterOf(cell);
    }

    void Enter(Cell where) {
        Place(where);
        level.things.insertLast(this);
    }

    void Vanish() {
        level.things.removeAt(level.things.findByRef(this));
        entity.Destroy();
    }

    bool IsLit() const { return level.LightAt(cell) > 0; }

    // Whether it stays on the map once it is out of sight.
    bool IsRemembered() { return level.WasSeen(cell); }

    // Whether exploring leads to it.
    bool IsWanted() { return false; }

    void TakeTurn() {}

    // The hero has stepped onto its square.
    void Touch() {}

    void Update(fixed dt) {
        transform.position = lerp(transform.position, CenterOf(cell), fixed(0.35));
        flash = max(flash - 5 * dt, 0);
        Draw::Sprite@ sprite = entity.Get<Draw::Sprite>();
        sprite.visible = IsLit() || IsRemembered();
        sprite.color = Shade(cell).lerp(Color(0xffffff), IsLit() ? fixed(0.5) : fixed(0)).lerp(Color(0xff2020), flash);
    }
}
