// Every part of a short string, and numbers that have few digits.
void main() {
    const string whole = "abcdefghijklmn";
    for (uint start = 0; start <= 14; start++) {
        string line;
        for (int count = 0; count <= 15 - int(start); count++) {
            string part = whole.substr(start, count), built;
            for (uint i = 0; i < part.length(); i++) built += whole.substr(start + i, 1);
            line += part + (part == built ? " " : "! ");
        }
        println(line);
    }

    array<string> texts = {"0", "-0", "-0.0", "1.", ".5", "-.5", ".", "-", "-.", "", "1.2.3", "0.1", "0.3", "4.35", "1e3",
                           "12 ", "+3", "0x10", "999999999999999", "9007199254740993", ".00000000000007", "1234567.8901234"};
    for (uint i = 0; i < texts.length(); i++) {
        uint used;
        double value = parseFloat(texts[i], used);
        println("'" + texts[i] + "' " + used + " " + formatUInt(fpToIEEE(value), "h"));
    }
}
