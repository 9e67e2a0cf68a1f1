// Stresses objects inside objects, and small matrices in arrays: a skeleton is posed, and moves a mesh.
const int FRAMES = 3000, BONES = 64, VERTICES = 2000;

class Matrix {
    array<double> cells = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

    double at(int row, int column) const { return cells[row * 4 + column]; }

    void setProduct(const Matrix &in a, const Matrix &in b) {
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++) {
                double sum = column == 3 ? a.at(row, 3) : 0;
                for (int k = 0; k < 3; k++) sum += a.at(row, k) * b.at(k, column);
                cells[row * 4 + column] = sum;
            }
    }

    // `slope` is the tangent of half the angle.
    void setTurn(int axis, double slope) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        double cosine = (1 - slope * slope) / (1 + slope * slope), sine = 2 * slope / (1 + slope * slope);
        cells[u * 4 + u] = cells[v * 4 + v] = cosine;
        cells[u * 4 + v] = -sine;
        cells[v * 4 + u] = sine;
        cells[u * 4 + 3] = 0.5;
    }
}

class Bone {
    int parent;
    Matrix local, world;
}

class Point {
    double x, y, z;
}

class Vertex {
    Point rest, moved;
    int first, second;
    double weight;
}

double apply(const Matrix &in m, int row, const Point &in p) {
    return m.at(row, 0) * p.x + m.at(row, 1) * p.y + m.at(row, 2) * p.z + m.at(row, 3);
}

void main() {
    array<Bone> bones(BONES);
    for (int i = 1; i < BONES; i++) bones[i].parent = (i - 1) / 2;
    array<Vertex> mesh(VERTICES);
    for (int i = 0; i < VERTICES; i++) {
        Vertex@ vertex = mesh[i];
        vertex.rest.x = i % 10;
        vertex.rest.y = i % 17;
        vertex.rest.z = i % 23;
        vertex.first = i % BONES;
        vertex.second = bones[vertex.first].parent;
        vertex.weight = i % 8 / 8.0;
    }
    double total = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 1; i < BONES; i++) {
            bones[i].local.setTurn(i % 3, (frame + i) % 64 / 128.0);
            bones[i].world.setProduct(bones[bones[i].parent].world, bones[i].local);
        }
        for (uint i = 0; i < mesh.length(); i++) {
            Vertex@ v = mesh[i];
            const Matrix@ a = bones[v.first].world, b = bones[v.second].world;
            v.moved.x = apply(a, 0, v.rest) * v.weight + apply(b, 0, v.rest) * (1 - v.weight);
            v.moved.y = apply(a, 1, v.rest) * v.weight + apply(b, 1, v.rest) * (1 - v.weight);
            v.moved.z = apply(a, 2, v.rest) * v.weight + apply(b, 2, v.rest) * (1 - v.weight);
        }
        const Point@ probe = mesh[frame % VERTICES].moved;
        total += probe.x + probe.y + probe.z;
    }
    println("skinning " + formatFloat(total, "", 0, 4));
}
