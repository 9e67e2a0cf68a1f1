// An exception is caught by the `try` that it is in. The stock VM gives it to one that starts right after the call.
void run(bool fails) {
    try {
        if (fails) throw("stop");
        try {
            println("inner try");
        } catch {
            println("inner catch");
        }
        println("after");
    } catch {
        println("outer catch");
    }
}

void main() {
    run(false);
    run(true);
}
