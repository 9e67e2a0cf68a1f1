// Keeps the score and shows the battle's state, all from the events that it hears.
class Scoreboard : Behaviour {
    [EditAnywhere] Planet@ planet;
    [Serialize] int score;
    [Serialize] int kills;

    private int wave, waveCount, streak;
    private string banner;
    private float bannerSize;
    private bool isOver;

    // Grows with every five ships that are shot down while the planet is not hit.
    private int multiplier { get { return min(1 + streak / 5, 5); } }

    void Start() {
        Events::Listen(ShipDownListener(this.Reward));
        Events::Listen(PlanetHitListener(this.BreakStreak));
        Events::Listen(WaveBeganListener(this.BeginWave));
        Events::Listen(OutcomeListener(this.Finish));
    }

    void FrameUpdate(float elapsed) {
        const int right = Screen::Width() - 24;
        Screen::Text("SCORE", 24, 20, 16, GREY);
        Screen::Text(formatInt(score, "0", 5), 24, 42, 32, WHITE);
        if (multiplier > 1) Screen::Text("x" + multiplier, 156, 49, 24, GOLD);
        writeCentred("WAVE " + wave + "/" + waveCount, 20, 16, GREY);
        Screen::Text("MERIDIAN", right, 20, 16, GREY, Screen::Right);
        for (int i = 0; i < 20; i++) {
            const Color lit = planet.health > 30 ? TEAL : RED.faded(pulse());
            Screen::Box(right - 199 + i * 10, 44, 7, 18, i * 5 < planet.health ? lit : GREY.faded(0.25f));
        }
        writeCentred(banner, 110 - int(bannerSize / 2), int(bannerSize), planet.health > 0 ? WHITE : RED);

        if (!isDemo && !isOver) return;
        const string hint = isDemo ? "DEMO - press Space to play" : "Press Esc for the menu";
        writeCentred(hint, Screen::Height() - 40, 16, GOLD.faded(pulse()));
        if (isDemo && Input::Pressed("confirm") && !Time::IsPaused()) startBattle(false);
    }

    private void Reward(ShipDown@ ship) {
        if (isOver) return;
        const int points = ship.bounty * multiplier;
        Scene::Spawn("Bounty", ship.position).Get<Draw::Label>().text = "+" + points;
        score += points;
        kills++;
        streak++;
        if (kills % 10 == 0) Scene::SpawnScript<RepairKit>(ship.position);
    }

    private void BreakStreak(PlanetHit@ hit) { streak = 0; }

    private void BeginWave(WaveBegan@ began) {
        wave = began.number;
        waveCount = began.total;
        announce("Wave " + wave + ": the score is " + score);
        banner = wave == waveCount ? "LAST WAVE" : "WAVE " + wave;
        StartCoroutine(Routine(this.FlashBanner));
    }

    private void FlashBanner() {
        WaitFor(Tween::Number(0, 40, 0.4f, Tween::NumberSetter(this.SizeBanner), Tween::OutBack));
        Wait(1);
        if (!isOver) Tween::Number(40, 0, 0.2f, Tween::NumberSetter(this.SizeBanner));
    }

    private void SizeBanner(float size) { bannerSize = size; }

    private void Finish(Outcome outcome) {
        isOver = true;
        score += 10 * planet.health;
        if (!isDemo) bestScore = max(bestScore, score);
        const string result = outcome == Victory ? "Victory: Meridian stands with " + planet.health + " health"
                                                 : "Defeat: Meridian fell in wave " + wave;
        announce(result + ". Ships shot down: " + kills + ". Score: " + score);
        banner = outcome == Victory ? "VICTORY" : "DEFEAT";
        Tween::Number(0, 64, 0.8f, Tween::NumberSetter(this.SizeBanner), Tween::OutBack);
        Timer::After(15, function() { Scene::Request("main"); });
    }
}
