// Cherub adds these operators to `string`.
void main() {
    string text = vec2(0.5, -2);
    text += vec3(1, 2, 3) / 3;
    println(text);
    println(fixed2(1, 0.25) + " and " + fixed3(-1, 0, 0.1));
}
