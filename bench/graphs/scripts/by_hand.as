// The logic of each graph here, as a programmer would write it.

class CollatzScript : Behaviour {
    int Steps(int64 n) {
        int count = 0;
        for (; n > 1; count++) n = n % 2 == 0 ? n / 2 : n * 3 + 1;
        return count;
    }

    void Start() {
        int total = 0;
        for (int i = 1; i <= 1500000; i++) total += Steps(i);
        println("" + total);
    }
}

class ParticlesScript : Behaviour {
    array<vec3> points;

    void Start() {
        for (int i = 1; i <= 1000; i++) points.insertLast(vec3(i, 1, 2));
        for (int frame = 1; frame <= 100000; frame++) {
            for (uint i = 0; i < points.length(); i++) {
                const vec3 moved = points[i] + vec3(0.5f, 0.25f, 0);
                points[i] = moved.length() > 2000 ? moved * 0.25f : moved;
            }
        }
        println("" + points[0].x);
    }
}

class FibonacciScript : Behaviour {
    int Fib(int n) { return n < 2 ? n : Fib(n - 1) + Fib(n - 2); }
    void Start() { println("" + Fib(41)); }
}
