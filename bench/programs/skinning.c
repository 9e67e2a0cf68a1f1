// Stresses objects inside objects, and small matrices in arrays: a skeleton is posed, and moves a mesh.
#include <stdio.h>

enum { FRAMES = 3000, BONES = 64, VERTICES = 2000 };

typedef struct {
    double cells[3][4];
} Matrix;
typedef struct {
    int parent;
    Matrix local, world;
} Bone;
typedef struct {
    double x, y, z;
} Point;
typedef struct {
    Point rest, moved;
    int first, second;
    double weight;
} Vertex;

static void set_product(Matrix *m, const Matrix *a, const Matrix *b) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            double sum = column == 3 ? a->cells[row][3] : 0;
            for (int k = 0; k < 3; k++) sum += a->cells[row][k] * b->cells[k][column];
            m->cells[row][column] = sum;
        }
}

// `slope` is the tangent of half the angle.
static void set_turn(Matrix *m, int axis, double slope) {
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    const double cosine = (1 - slope * slope) / (1 + slope * slope), sine = 2 * slope / (1 + slope * slope);
    m->cells[u][u] = m->cells[v][v] = cosine;
    m->cells[u][v] = -sine;
    m->cells[v][u] = sine;
    m->cells[u][3] = 0.5;
}

static double apply(const Matrix *m, int row, Point p) {
    return m->cells[row][0] * p.x + m->cells[row][1] * p.y + m->cells[row][2] * p.z + m->cells[row][3];
}

int main(void) {
    static Bone bones[BONES];
    static Vertex mesh[VERTICES];
    const Matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    for (int i = 0; i < BONES; i++) bones[i] = (Bone){(i - 1) / 2, identity, identity};
    for (int i = 0; i < VERTICES; i++)
        mesh[i] = (Vertex){{i % 10, i % 17, i % 23}, {0, 0, 0}, i % BONES, bones[i % BONES].parent, i % 8 / 8.0};
    double total = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 1; i < BONES; i++) {
            set_turn(&bones[i].local, i % 3, (frame + i) % 64 / 128.0);
            set_product(&bones[i].world, &bones[bones[i].parent].world, &bones[i].local);
        }
        for (Vertex *v = mesh; v < mesh + VERTICES; v++) {
            const Matrix *a = &bones[v->first].world, *b = &bones[v->second].world;
            v->moved.x = apply(a, 0, v->rest) * v->weight + apply(b, 0, v->rest) * (1 - v->weight);
            v->moved.y = apply(a, 1, v->rest) * v->weight + apply(b, 1, v->rest) * (1 - v->weight);
            v->moved.z = apply(a, 2, v->rest) * v->weight + apply(b, 2, v->rest) * (1 - v->weight);
        }
        const Point probe = mesh[frame % VERTICES].moved;
        total += probe.x + probe.y + probe.z;
    }
    printf("skinning %.4f\n", total);
}
