// Where each kind of sort leaves elements that compare equal, in arrays long enough to be partitioned.
uint seed = 7;
int roll(int bound) { seed = seed * 1664525 + 1013904223; return int(seed >> 16) % bound; }

final class Card {
    int rank, id;
    int opCmp(const Card &in other) const { return rank - other.rank; }
}

string show(const array<Card@> &in cards) {
    uint hash = 0;
    for (uint i = 0; i < cards.length(); i++) hash = hash * 31 + cards[i].id;
    return " " + hash;
}

void main() {
    array<int> lengths = {2, 5, 16, 17, 18, 33, 100, 257, 1000};
    for (uint n = 0; n < lengths.length(); n++) {
        array<Card@> dealt;
        for (int i = 0; i < lengths[n]; i++) {
            Card card; card.rank = roll(lengths[n] / 3 + 2); card.id = i;
            dealt.insertLast(card);
        }
        string line = "" + lengths[n];
        array<Card@> cards = dealt; cards.sortAsc(); line += show(cards);
        cards.sortAsc(); line += show(cards);
        cards = dealt; cards.sortDesc(); line += show(cards);
        cards = dealt; cards.sortAsc(1, lengths[n] - 1); line += show(cards);
        cards = dealt; cards.sort(function(a, b) { return a.rank < b.rank; }); line += show(cards);
        cards = dealt; cards.sort(function(a, b) { return a.rank >= b.rank; }); line += show(cards);
        cards = dealt; cards.sort(function(a, b) { return a.rank > b.rank; }, 1, 40); line += show(cards);
        println(line);
    }
    array<double> reals;
    double zero = 0;
    for (int i = 0; i < 40; i++) reals.insertLast(i % 3 == 0 ? zero : i % 3 == 1 ? -zero : roll(9) - 4.5);
    reals.sortAsc();
    string text; for (uint i = 0; i < reals.length(); i++) text += " " + reals[i];
    println("zeroes" + text);
}
