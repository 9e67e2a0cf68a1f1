class Pulse : Behaviour {
    [ShowInInspector] [Range(0.1, 4)] [Tooltip("Sizes passed in a second")]
    float rate = 0.8f;
    [ShowInInspector] [Header("Keyframes")] [Range(4, 80)] [Tooltip("It eases from each size to the next")]
    array<float> sizes = {36, 42, 38, 44};

    void Start(Entity self) {}

    void Update(Entity self, float dt) {
        if (sizes.isEmpty()) return;
        const float at = Scene::time * rate;
        const float from = sizes[uint(at) % sizes.length()], to = sizes[uint(at + 1) % sizes.length()];
        self.size = from + (to - from) * (at - floor(at));
    }
}
