// Stresses reading and writing single characters, and sorting strings: a console suggests what the player meant.
const int WORDS = 1500, QUERIES = 700;
const array<string> SYLLABLES = {"ka", "Ro", "min", "El", "thor", "u", "Sha", "dow", "fi", "re", "on"};

int seed = 7;

int random(int limit) {
    seed = (seed * 1103 + 12345) % 1000003;
    return seed % limit;
}

string invent() {
    string word;
    for (int count = 2 + random(4); count > 0; count--) word += SYLLABLES[random(SYLLABLES.length())];
    return word;
}

string lowered(string text) {
    for (uint i = 0; i < text.length(); i++)
        if (text[i] >= 65 && text[i] <= 90) text[i] += 32;
    return text;
}

int least(int a, int b) { return a < b ? a : b; }

int editDistance(const string &in a, const string &in b) {
    array<int> row(b.length() + 1);
    for (uint j = 0; j < row.length(); j++) row[j] = j;
    for (uint i = 0; i < a.length(); i++) {
        int diagonal = row[0]++;
        for (uint j = 0; j < b.length(); j++) {
            int replaced = diagonal + (a[i] == b[j] ? 0 : 1);
            diagonal = row[j + 1];
            row[j + 1] = least(replaced, least(diagonal, row[j]) + 1);
        }
    }
    return row[b.length()];
}

void main() {
    array<string> words;
    for (int i = 0; i < WORDS; i++) words.insertLast(lowered(invent()));
    words.sortAsc();
    int checksum = 0;
    string suggestion;
    for (int query = 0; query < QUERIES; query++) {
        string typed = lowered(invent());
        int best = 1000;
        for (uint i = 0; i < words.length(); i++) {
            int distance = editDistance(typed, words[i]);
            if (distance >= best) continue;
            best = distance;
            suggestion = words[i];
        }
        checksum = (checksum * 31 + best * 100 + suggestion.length()) % 1000003;
    }
    println("spelling " + suggestion + " " + checksum);
}
