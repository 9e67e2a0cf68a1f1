class Relay : Actor {
    Actor@ next;
    int Power() override { return next.Power() + 1; }
}

class Answerer : Actor {
    Actor@ other;
    int Power() override { return other.Echo() + 1; }
}
