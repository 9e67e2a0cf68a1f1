// A loop may read a string's length and address once, but only if nothing in it can change them.
string shared_text = "short";
const array<string> TEXTS = {"", "ab", "a text that is too long to be kept in place"};

class Page {
    string text;
    uint sum(uint count) {
        uint total = 0;
        for (uint i = 0; i < count; i++) total += text[i];
        return total;
    }
}

uint sumOf(const string &in text) {
    uint total = 0;
    for (uint i = 0; i < text.length(); i++) total = total * 3 + text[i];
    return total;
}

uint throughOther(Page@ read, Page@ written) {
    uint total = 0;
    for (uint i = 0; i < read.text.length(); i++) {
        total += read.text[i];
        if (i == 1) written.text = TEXTS[2];
    }
    return total;
}

uint ofMaybe(Page@ page, uint turns) {
    uint total = 0;
    for (uint i = 0; i < turns; i++)
        if (i > 1) total += page.text.length();
    return total;
}

void main() {
    for (uint i = 0; i < TEXTS.length(); i++) println("" + sumOf(TEXTS[i]));

    uint total = 0;
    for (uint i = 0; i < TEXTS.length(); i++) {
        string text = TEXTS[i];
        for (uint j = 0; j < text.length(); j++) total += text[j];
    }
    println("" + total);

    for (uint i = 0; i < shared_text.length(); i++) {
        total += shared_text[i];
        if (i == 2) shared_text = TEXTS[2];
    }
    println("" + total);

    string local = "abc";
    for (uint i = 1; i < local.length(); i++) local[i] = local[i - 1] + 2;
    println(local);

    Page page;
    page.text = "abc";
    println("" + throughOther(page, Page()) + " " + throughOther(page, page));
    println("" + ofMaybe(null, 2));
    try { ofMaybe(null, 3); } catch { println(getExceptionInfo()); }
    try { page.sum(100); } catch { println(getExceptionInfo()); }
}
