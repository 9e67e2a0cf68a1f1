// Stresses characters, substrings and switch: damage formulas are tokenised, compiled and run on a stack machine.
const int ROUNDS = 55000;
const int RUNS = 15;

const array<string> FORMULAS = {
    "(strength * 3 + level * 12 - armour) % 997 + 15",
    "level * level * 7 + (luck + 1) * (strength + 20) % 113",
    "((armour + 250) * (luck + 4) + strength * 31) % (level + 17)",
    "1000 + strength * (2 + luck % 5) - (armour * 3 + level) % 400"
};
const array<string> NAMES = {"strength", "level", "armour", "luck"};

enum Kind { NUMBER, NAME, ADD, SUBTRACT, MULTIPLY, MODULO, OPEN, CLOSE }

class Token {
    Kind kind;
    int value;

    Token(Kind kind, int value = 0) {
        this.kind = kind;
        this.value = value;
    }
}

bool isDigit(uint8 c) { return c >= 48 && c <= 57; }
bool isLetter(uint8 c) { return c >= 97 && c <= 122; }

array<Token@>@ tokenise(const string &in text) {
    array<Token@> tokens;
    uint at = 0;
    while (at < text.length()) {
        uint8 c = text[at];
        if (isDigit(c)) {
            int value = 0;
            while (at < text.length() && isDigit(text[at])) value = value * 10 + text[at++] - 48;
            tokens.insertLast(Token(NUMBER, value));
        } else if (isLetter(c)) {
            uint start = at;
            while (at < text.length() && isLetter(text[at])) at++;
            tokens.insertLast(Token(NAME, NAMES.find(text.substr(start, at - start))));
        } else {
            switch (c) {
            case 43: tokens.insertLast(Token(ADD)); break;
            case 45: tokens.insertLast(Token(SUBTRACT)); break;
            case 42: tokens.insertLast(Token(MULTIPLY)); break;
            case 37: tokens.insertLast(Token(MODULO)); break;
            case 40: tokens.insertLast(Token(OPEN)); break;
            case 41: tokens.insertLast(Token(CLOSE)); break;
            }
            at++;
        }
    }
    return tokens;
}

int precedence(Kind kind) { return kind == OPEN ? 0 : kind == ADD || kind == SUBTRACT ? 1 : 2; }

array<Token@>@ toPostfix(array<Token@>@ tokens) {
    array<Token@> code, waiting;
    for (uint i = 0; i < tokens.length(); i++) {
        Token@ token = tokens[i];
        if (token.kind == NUMBER || token.kind == NAME) {
            code.insertLast(token);
            continue;
        }
        int lowest = token.kind == OPEN ? 3 : token.kind == CLOSE ? 1 : precedence(token.kind);
        while (!waiting.isEmpty() && precedence(waiting[waiting.length() - 1].kind) >= lowest) {
            code.insertLast(waiting[waiting.length() - 1]);
            waiting.removeLast();
        }
        if (token.kind == CLOSE) waiting.removeLast();
        else waiting.insertLast(token);
    }
    for (int i = waiting.length() - 1; i >= 0; i--) code.insertLast(waiting[i]);
    return code;
}

array<int> stack(16);

int evaluate(array<Token@>@ code, const array<int> &stats) {
    int top = -1;
    for (uint i = 0; i < code.length(); i++) {
        Token@ token = code[i];
        switch (token.kind) {
        case NUMBER: stack[++top] = token.value; break;
        case NAME: stack[++top] = stats[token.value]; break;
        case ADD: top--; stack[top] += stack[top + 1]; break;
        case SUBTRACT: top--; stack[top] -= stack[top + 1]; break;
        case MULTIPLY: top--; stack[top] *= stack[top + 1]; break;
        case MODULO: top--; stack[top] %= stack[top + 1]; break;
        }
    }
    return stack[0];
}

void main() {
    array<int> stats = {0, 0, 0, 0};
    int checksum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (uint i = 0; i < FORMULAS.length(); i++) {
            array<Token@>@ code = toPostfix(tokenise(FORMULAS[i]));
            for (int run = 0; run < RUNS; run++) {
                stats[0] = 20 + round % 80;
                stats[1] = 1 + run;
                stats[2] = checksum % 50;
                stats[3] = (round + run) % 10;
                checksum = (checksum * 31 + evaluate(code, stats)) % 1000003;
            }
        }
    }
    println("formulas " + checksum);
}
