class Wave {
    int scouts, bombers, carriers;
}

// The whole battle is one coroutine, which reads in the order that things happen.
class Invasion : Behaviour {
    [EditAnywhere] Planet@ planet;
    [EditAnywhere] array<Wave> waves;
    [EditAnywhere] float secondsBetweenShips = 0.4f;
    [EditAnywhere] [Tooltip("Switched on before the fourth wave")] Entity reserve;

    private TaskHandle@ attack;
    private float bearing = 60;

    void Start() {
        announce(planet.entity.name + " has " + planet.health + " health, and " + waves.length() + " waves are coming");
        @attack = StartCoroutine(Routine(this.Attack));
        Events::Listen(OutcomeListener(this.Withdraw));
    }

    private void Attack() {
        WaitSteps(1); // for everyone else to start listening
        for (uint i = 0; i < waves.length(); i++) {
            Herald(i + 1);
            Send("Carrier", waves[i].carriers);
            Send("Bomber", waves[i].bombers);
            Send("Scout", waves[i].scouts);
            WaitUntil(function() { return nearestInvader(vec3(), 1000) is null; });
        }
        Events::Broadcast(Victory);
    }

    private void Herald(int number) {
        WaveBegan event;
        event.number = number;
        event.total = waves.length();
        Events::Broadcast(event);
        if (number == 4) {
            announce(reserve.name + " comes online");
            reserve.SetActive(true);
        }
        Wait(1.2f);
    }

    // Each ship comes from just off the screen, not far round from the one before.
    private void Send(const string &in kind, int count) {
        for (int i = 0; i < count; i++) {
            bearing += Random::Range(-35, 60);
            vec3 way = heading(bearing);
            launchInvader(kind, planet, way * min(34 / max(abs(way.x), 0.01f), 21 / max(abs(way.y), 0.01f)));
            Wait(secondsBetweenShips);
        }
    }

    private void Withdraw(Outcome outcome) { attack.Stop(); }
}
