class Door {
    [Serialize] [Range(10, 360)] float speed = 60;
    [Serialize] float angle = 0;

    void Update(float dt) {
        if (angle >= 90) return;
        if (angle == 0) PlaySound("creak.wav");
        angle += speed * dt;
        if (angle >= 90) PlaySound("thud.wav");
    }

    // The host's chb_engine_step drives coroutines and timers. They end with the instance, as listeners do.
    Door() {
        StartCoroutine(Routine(this.Ring));
        Events::Listen(BellListener(this.Answer));
    }

    void Ring() {
        while (angle < 90) WaitSteps(1);
        Wait(0.1);
        Events::Broadcast(Bell());
    }

    void Answer(Bell@ bell) {
        if (bell.loudness * 2 > 1) Timer::After(0.25, function() { PlaySound("bark.wav"); });
    }
}

class Bell {
    fixed loudness = 0.75;
}
funcdef void BellListener(Bell@ bell);
