class Relay : Actor {
    Actor@ next;
    int Power() override { return next.Power() + 1; }
}
