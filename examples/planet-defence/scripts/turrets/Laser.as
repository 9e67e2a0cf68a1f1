// Hits at once, and harder the longer it stays on one target.
class Laser : Turret {
    [EditAnywhere] [Range(0, 10)] int mostHeat = 3;

    private Entity lastTarget;
    private int heat;
    private vec3 struck;

    void Fire(Hull@ target) override {
        heat = target.entity == lastTarget ? min(heat + 1, mostHeat) : 0;
        lastTarget = target.entity;
        struck = target.transform.position;
        transform.rotation.z = bearingOf(struck - transform.position);
        Tween::Number(1, 0, 0.2f, Tween::NumberSetter(this.Shine), Tween::InQuad);
        target.Damage(damage + heat);
    }

    private void Shine(float brightness) {
        Draw::Line(transform.position, struck, 0.45f, Color(0x7dffb0).faded(brightness / 3));
        Draw::Line(transform.position, struck, 0.12f, WHITE.faded(brightness));
    }
}
