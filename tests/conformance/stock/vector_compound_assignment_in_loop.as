class Body { vec3 at; float sum; }
vec3 total;
void grow(Body@ a, Body@ b, array<vec3>@ list, array<vec3>@ same) {
    for (uint i = 0; i < list.length(); i++) {
        a.at += vec3(1, 2, 3);
        a.sum += 1.5;
        total += b.at;
        list[i] += total;
        same[0] *= 2;
        if (b.sum > 4) total.x = total.y + list[0].x + b.at.z;
    }
}
void main() {
    Body body; array<vec3> list(6);
    grow(body, body, list, list);
    println(total.x + " " + total.y + " " + list[0].x + " " + list[5].z + " " + body.sum);
    try { for (int i = 0; i < 9; i++) list[i] -= body.at; } catch { println(getExceptionInfo() + list[5].x); }
}
