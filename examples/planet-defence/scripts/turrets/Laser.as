// Hits at once, and harder the longer it stays on one target.
class Laser : Turret {
    [EditAnywhere] [Range(0, 10)] int mostHeat = 3;

    private Entity lastTarget;
    private int heat;

    void Fire(Hull@ target) override {
        if (target.entity != lastTarget)
            heat = 0;
        else if (heat < mostHeat)
            heat++;
        lastTarget = target.entity;
        target.Damage(damage + heat);
    }
}
