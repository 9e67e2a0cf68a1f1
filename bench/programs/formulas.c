// Stresses characters, substrings and switch: damage formulas are tokenised, compiled and run on a stack machine.
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 55000, RUNS = 15, COUNT = 4, MOST_TOKENS = 64 };

static const char *const FORMULAS[COUNT] = {
    "(strength * 3 + level * 12 - armour) % 997 + 15",
    "level * level * 7 + (luck + 1) * (strength + 20) % 113",
    "((armour + 250) * (luck + 4) + strength * 31) % (level + 17)",
    "1000 + strength * (2 + luck % 5) - (armour * 3 + level) % 400",
};
static const char *const NAMES[COUNT] = {"strength", "level", "armour", "luck"};

typedef enum { NUMBER, NAME, ADD, SUBTRACT, MULTIPLY, MODULO, OPEN, CLOSE } Kind;
typedef struct {
    Kind kind;
    int value;
} Token;
typedef struct {
    Token items[MOST_TOKENS];
    int count;
} Tokens;

static void push(Tokens *tokens, Token token) { tokens->items[tokens->count++] = token; }
static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return c >= 'a' && c <= 'z'; }

static int find_name(const char *start, size_t length) {
    for (int i = 0; i < COUNT; i++)
        if (strlen(NAMES[i]) == length && memcmp(NAMES[i], start, length) == 0) return i;
    return -1;
}

static void tokenise(const char *at, Tokens *tokens) {
    tokens->count = 0;
    while (*at) {
        if (is_digit(*at)) {
            int value = 0;
            while (is_digit(*at)) value = value * 10 + *at++ - '0';
            push(tokens, (Token){NUMBER, value});
        } else if (is_letter(*at)) {
            const char *start = at;
            while (is_letter(*at)) at++;
            push(tokens, (Token){NAME, find_name(start, (size_t)(at - start))});
        } else {
            switch (*at++) {
            case '+': push(tokens, (Token){ADD, 0}); break;
            case '-': push(tokens, (Token){SUBTRACT, 0}); break;
            case '*': push(tokens, (Token){MULTIPLY, 0}); break;
            case '%': push(tokens, (Token){MODULO, 0}); break;
            case '(': push(tokens, (Token){OPEN, 0}); break;
            case ')': push(tokens, (Token){CLOSE, 0}); break;
            }
        }
    }
}

static int precedence(Kind kind) { return kind == OPEN ? 0 : kind == ADD || kind == SUBTRACT ? 1 : 2; }

static void to_postfix(const Tokens *tokens, Tokens *code) {
    static Tokens waiting;
    code->count = 0;
    for (int i = 0; i < tokens->count; i++) {
        Token token = tokens->items[i];
        if (token.kind == NUMBER || token.kind == NAME) {
            push(code, token);
            continue;
        }
        int lowest = token.kind == OPEN ? 3 : token.kind == CLOSE ? 1 : precedence(token.kind);
        while (waiting.count > 0 && precedence(waiting.items[waiting.count - 1].kind) >= lowest)
            push(code, waiting.items[--waiting.count]);
        if (token.kind == CLOSE)
            waiting.count--;
        else
            push(&waiting, token);
    }
    while (waiting.count > 0) push(code, waiting.items[--waiting.count]);
}

static int evaluate(const Tokens *code, const int *stats) {
    static int stack[16];
    int top = -1;
    for (int i = 0; i < code->count; i++) {
        Token token = code->items[i];
        switch (token.kind) {
        case NUMBER: stack[++top] = token.value; break;
        case NAME: stack[++top] = stats[token.value]; break;
        case ADD: top--, stack[top] += stack[top + 1]; break;
        case SUBTRACT: top--, stack[top] -= stack[top + 1]; break;
        case MULTIPLY: top--, stack[top] *= stack[top + 1]; break;
        case MODULO: top--, stack[top] %= stack[top + 1]; break;
        default: break;
        }
    }
    return stack[0];
}

int main(void) {
    static Tokens tokens, code;
    int checksum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < COUNT; i++) {
            tokenise(FORMULAS[i], &tokens);
            to_postfix(&tokens, &code);
            for (int run = 0; run < RUNS; run++) {
                int stats[COUNT] = {20 + round % 80, 1 + run, checksum % 50, (round + run) % 10};
                checksum = (checksum * 31 + evaluate(&code, stats)) % 1000003;
            }
        }
    }
    printf("formulas %d\n", checksum);
}
