// Cherub's additions to the standard library. A script's own function hides the addition of the same name.
string sign(int x) { return "mine"; }

void main() {
    uint length = 7;
    println(min(1, 2) + " " + max(1.5f, 2.5f) + " " + clamp(12, 0, 10) + " " + min(length, 3) + " " + max(0.5, 0.25));
    float speed = 2.5f;
    println(max(speed, 0) + " " + clamp(speed, 0, 1) + " " + min(speed, 3.0) + " " + max(1, speed));
    println(lerp(0, 10, 0.25f) + " " + moveTowards(0, 1, 0.75f) + " " + moveTowards(0, -1, 2) + " " + round(2.5f));
    println(degrees(radians(90)) + " " + exp(0) + " " + sign(1));

    vec2 position(3, 4);
    position += 2 * vec2(1, 0) - vec2(2, 0);
    println(position.length() + " " + position.normalized().y + " " + position.cross(vec2(1, 0)));
    println(distance(vec3(1, 2, 2), vec3()) + " " + lerp(position, vec2(), 0.5f).x);
}
