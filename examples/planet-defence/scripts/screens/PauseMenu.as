// Lives in FrameUpdate, which goes on while the world is paused.
class PauseMenu : Behaviour {
    private array<string> choices = {"Resume", "New game", "Title screen"};
    private uint chosen;

    void FrameUpdate(float elapsed) {
        if (Input::Pressed("pause")) {
            Time::SetPaused(!Time::IsPaused());
            announce(Time::IsPaused() ? "Paused" : "Resume");
            chosen = 0;
        }
        if (!Time::IsPaused()) return;
        if (Input::Pressed("down")) chosen = (chosen + 1) % choices.length();
        if (Input::Pressed("up")) chosen = (chosen + choices.length() - 1) % choices.length();
        if (Input::Pressed("confirm")) Choose();

        Screen::Box(0, 0, Screen::Width(), Screen::Height(), NIGHT.faded(0.9f));
        writeCentred("PAUSED", 170, 48, WHITE);
        for (uint i = 0; i < choices.length(); i++) {
            const string line = i == chosen ? "> " + choices[i] + " <" : choices[i];
            writeCentred(line, 250 + 44 * i, 24, i == chosen ? GOLD : GREY);
        }
    }

    private void Choose() {
        announce(choices[chosen]);
        Time::SetPaused(false);
        if (chosen == 1) startBattle(false);
        if (chosen == 2) Scene::Request("main");
    }
}
