enum Weather { Clear, Fog, Storm }

class Lighthouse {
    [EditAnywhere] [Range(0, 360)] [Tooltip("Degrees each second")] float speed = 45;
    [EditAnywhere] Weather weather = Clear;
    [ShowInInspector] float bearing = 0;

    void Update(float dt) {
        bearing = (bearing + speed * dt) % 360;
    }

    [Button("Sound the horn")] void Sound() {
        println(weather == Fog ? "a long blast" : "a short blast");
    }
}
