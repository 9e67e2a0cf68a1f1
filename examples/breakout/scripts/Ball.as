class Ball : Behaviour {
    [Serialize] [Range(5, 30)] fixed speed = 15;
    [Serialize] Paddle@ paddle;
    [Serialize] Game@ game;
    fixed3 heading;

    void Start() { Serve(); }

    void Serve() {
        transform.position = paddle.transform.position + fixed3(0, 2, 0);
        heading = fixed3(Random::Range(-1, 1), 1, 0).normalized();
    }

    void Update(fixed dt) {
        const fixed3 step = heading * ((speed + game.level) * dt);
        fixed3 at = transform.position;
        // One axis at a time, so that the ball knows which side of a brick it met.
        if (abs(at.x + step.x) > Wall || game.Break(at.x + step.x, at.y)) heading.x = -heading.x;
        else at.x += step.x;
        if (at.y + step.y > 10 || game.Break(at.x, at.y + step.y)) heading.y = -heading.y;
        else at.y += step.y;
        transform.position = at;

        const fixed3 offset = at - paddle.transform.position;
        if (heading.y < 0 && abs(offset.y) < 0.7 && abs(offset.x) < paddle.halfWidth + 0.4)
            heading = fixed3(offset.x / paddle.halfWidth + Random::Range(-0.3, 0.3), 1, 0).normalized();
        if (at.y < -13) {
            game.LoseBall();
            Serve();
        }
    }
}
