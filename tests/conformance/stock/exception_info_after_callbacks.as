// What getExceptionInfo holds after a destructor or a sort callback has thrown.
final class C {
    ~C() {
        try {
            throw("own");
        } catch {
        }
    }
}
final class G {
    ~G() { throw("grumpy"); }
}
void main() {
    try {
        C c;
        throw("outer");
    } catch {
        println(getExceptionInfo());
    }
    try {
        throw("first");
    } catch {
        { C c; }
        println(getExceptionInfo());
        { G g; }
        println(getExceptionInfo());
    }
    try {
        throw("second");
    } catch {
        array<int> a = {1, 2};
        a.sort(function(x, y) {
            throw("cb");
            return false;
        });
        println(getExceptionInfo());
    }
    try {
        G g;
        throw("third");
    } catch {
        println(getExceptionInfo());
    }
    array<int> a = {5, 4, 3, 2, 1, 0};
    a.sort(function(x, y) {
        if (x == 2) throw("cb");
        return x < y;
    });
    string s;
    for (uint i = 0; i < 6; i++) s += a[i];
    println(s);
}
