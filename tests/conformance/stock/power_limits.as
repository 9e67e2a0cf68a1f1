// For every exponent and integer width: the largest base that ** accepts, and its result.
bool fits(int width, uint64 base, uint exponent, uint64 &out result) {
    try {
        if (width == 0) result = uint64(int(base) ** int(exponent));
        if (width == 1) result = uint(base) ** exponent;
        if (width == 2) result = uint64(int64(base) ** int64(exponent));
        if (width == 3) result = base ** uint64(exponent);
        if (width == 4) result = uint64((-int64(base)) ** int64(exponent));
    } catch { return false; }
    return true;
}

void main() {
    array<string> names = {"int", "uint", "int64", "uint64", "negative int64"};
    for (int width = 0; width < 5; width++) {
        string line = names[width];
        for (uint exponent = 2; exponent <= 65; exponent++) {
            uint64 low = 1, high = width < 2 ? uint64(1) << 20 : uint64(1) << 40, result;
            while (high - low > 1) {
                uint64 middle = (low + high) / 2;
                if (fits(width, middle, exponent, result)) low = middle; else high = middle;
            }
            fits(width, low, exponent, result);
            line += " " + low + ":" + result % 1000;
        }
        println(line);
    }
}
