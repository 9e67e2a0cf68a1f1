// What happens in a battle. Whoever broadcasts one of these does not know who listens.

class ShipDown {
    vec3 position;
    int bounty;
}
funcdef void ShipDownListener(ShipDown@ event);

class PlanetHit {
    int impact;
}
funcdef void PlanetHitListener(PlanetHit@ event);

class WaveBegan {
    int number, total;
}
funcdef void WaveBeganListener(WaveBegan@ event);

enum Outcome { Victory, Defeat }
funcdef void OutcomeListener(Outcome outcome);
