// The highest case of a jump table comes first, so the compiler drops the table's last jump.
string pick(int n) {
    string text;
    switch (n) {
    case 6: text += "six ";
    case 2: text += "two "; break;
    case 3: text += "three ";
    case 4: text += "four "; break;
    }
    return text;
}

void main() { for (int n = 1; n <= 7; n++) println(n + " " + pick(n)); }
