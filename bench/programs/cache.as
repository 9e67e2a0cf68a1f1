// Stresses handles that point both ways, and their cycles: an ordered tree and a recency list index the same records.
const int STEPS = 1200000, CAPACITY = 3000, KEYS = 6000, SESSIONS = 12;

class Record {
    int key, priority, hits;
    Record@ left, right, older, newer;
}

class Cache {
    Record@ root;
    Record ends;
    int count;

    Cache() { @ends.older = @ends.newer = ends; }

    Record@ find(int key) {
        Record@ at = root;
        while (at !is null && at.key != key) @at = key < at.key ? at.left : at.right;
        return at;
    }

    void unlink(Record@ record) {
        @record.older.newer = record.newer;
        @record.newer.older = record.older;
    }

    int touch(int key, int priority) {
        Record@ record = find(key);
        if (record !is null) {
            unlink(record);
        } else {
            @record = Record();
            record.key = key;
            record.priority = priority;
            @root = insert(root, record);
            if (++count > CAPACITY) evict();
        }
        @record.older = ends.older;
        @record.newer = ends;
        @ends.older.newer = record;
        @ends.older = record;
        return ++record.hits;
    }

    void evict() {
        Record@ oldest = ends.newer;
        unlink(oldest);
        @root = remove(root, oldest.key);
        count--;
    }
}

Record@ insert(Record@ tree, Record@ record) {
    if (tree is null) return record;
    if (record.key < tree.key) {
        Record@ child = @tree.left = insert(tree.left, record);
        if (child.priority <= tree.priority) return tree;
        @tree.left = child.right;
        @child.right = tree;
        return child;
    }
    Record@ child = @tree.right = insert(tree.right, record);
    if (child.priority <= tree.priority) return tree;
    @tree.right = child.left;
    @child.left = tree;
    return child;
}

Record@ merge(Record@ low, Record@ high) {
    if (low is null) return high;
    if (high is null) return low;
    if (low.priority > high.priority) {
        @low.right = merge(low.right, high);
        return low;
    }
    @high.left = merge(low, high.left);
    return high;
}

Record@ remove(Record@ tree, int key) {
    if (tree.key == key) return merge(tree.left, tree.right);
    if (key < tree.key) @tree.left = remove(tree.left, key);
    else @tree.right = remove(tree.right, key);
    return tree;
}

void main() {
    int seed = 1, checksum = 0;
    for (int session = 0; session < SESSIONS; session++) {
        Cache cache;
        for (int step = 0; step < STEPS / SESSIONS; step++) {
            seed = (seed * 1103 + 12345) % 1000003;
            checksum = (checksum * 31 + cache.touch(seed % KEYS, seed * 977 % 65521)) % 1000003;
        }
    }
    println("cache " + checksum);
}
