// Waits for a player, and shows a demo if none comes.
class Title : Behaviour {
    [EditAnywhere] float secondsUntilDemo = 5;

    private int nameY;

    void Start() {
        announce("Planet defence: press Space to play");
        Tween::Number(-70, 90, 1, Tween::NumberSetter(this.Drop), Tween::OutBounce);
        Timer::After(secondsUntilDemo, function() {
            announce("Nobody is playing, so the game plays itself");
            startBattle(true);
        });
    }

    void FrameUpdate(float elapsed) {
        writeCentred("PLANET DEFENCE", nameY + 5, 64, Color(0x27508f));
        writeCentred("PLANET DEFENCE", nameY, 64, WHITE);
        writeCentred("Press Space to play", 200, 24, GOLD.faded(pulse()));
        writeCentred("Left, Right: circle   Space: fire   Esc: pause", 256, 16, GREY);
        if (bestScore > 0) writeCentred("Best score " + bestScore, 290, 16, TEAL);
        if (Input::Pressed("confirm")) startBattle(false);
    }

    private void Drop(float y) { nameY = int(y); }
}
