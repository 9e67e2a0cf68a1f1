// Stresses plain recursive calls and integer arithmetic.
#include <stdio.h>

static volatile int N = 39;

static int fib(int n) {
    if (n < 2) return n;
    return fib(n - 1) + fib(n - 2);
}

int main(void) { printf("fib %d\n", fib(N)); }
