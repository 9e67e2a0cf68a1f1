// The field is 32 units wide and 24 high, with the origin in its middle.
const fixed Wall = 15.5;

class Paddle : Behaviour {
    [Serialize] fixed speed = 22;
    [Serialize] fixed halfWidth = 2.5;
    [Serialize] Entity ball;
    bool isSteered;

    void Update(fixed dt) {
        fixed push = Input::Axis("horizontal");
        if (push != 0 && !isSteered) {
            isSteered = true;
            println("the player takes over");
        }
        if (!isSteered) push = clamp(ball.transform.position.x - transform.position.x, fixed(-1), fixed(1));
        transform.position.x = clamp(transform.position.x + push * speed * dt, halfWidth - Wall, Wall - halfWidth);
    }
}
