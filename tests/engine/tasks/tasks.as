funcdef void OnText(const string &in text);

class Busy {
    string kept = "a text that is too long to be stored in place";

    Busy() { StartCoroutine(Routine(this.Count)); }
    void Count() {
        while (true) print(Slowly("c"));
    }
    void Begin() {
        Timer::Every(fixed::fromRaw(136), function() { Events::Broadcast("t"); });
        Events::Listen(OnText(function(text) { print(text); }));
        Tween::Number(0, 60, 1, function(value) { print("" + value); });
        Timeline line;
        line.AddKey("x", 1, 1);
        line.AddEvent(0, function() { print("L"); });
        line.OnUpdate(function() {});
        line.Play();
    }
}

string Slowly(string text) {
    array<string> local = {text};
    WaitSteps(1);
    return local[0];
}

void Fail() { Timer::After(0, function() { throw("late"); }); }

class Sleeper {
    void Sleep() { Wait(100); }
}
void Fill(int count) {
    Sleeper sleeper;
    for (int i = 0; i < count; i++) StartCoroutine(Routine(sleeper.Sleep));
}

class Patient : Actor {
    Actor@ relay;
    int Power() override {
        WaitSteps(1);
        return 1;
    }
    void Begin(Actor@ through) {
        @relay = through;
        StartCoroutine(Routine(this.Run));
    }
    void Run() {
        try {
            relay.Power();
        } catch {
            print(getExceptionInfo());
        }
    }
}

class Caller : Actor {
    Actor@ other;
    int Echo() override { return other.Power() + 1; }
}
