// An object passed by reference lives until the call returns, even if the callee drops its owner.
int live = 0;
final class Box { int value = 7; string name = "a name that is too long for any small buffer"; Box() { live++; } ~Box() { live--; } }
final class Holder { Box@ box = Box(); Box inner; array<int> numbers = {1, 2, 3}; }
Box@ global;
Holder@ holder;
array<Box@> handles;
array<Box> values;
array<array<int>> rows;
dictionary@ table;

void dropAll() { @global = null; @holder = null; handles.resize(0); values.resize(0); rows.resize(0); @table = null; }
void use(const string &in label, Box &box) { dropAll(); box.value++; println(label + " " + box.value + " " + box.name.length()); }
void sum(const string &in label, array<int> &numbers) { dropAll(); numbers.insertLast(4); println(label + " " + (numbers[0] + numbers[3])); }
void fill(dictionary &entries) { dropAll(); entries["key"] = 5; println("dictionary " + int(entries["key"])); }
int dropping() { dropAll(); return 1; }
void later(int first, Box &box) { println("later argument " + (first + box.value)); }

void main() {
    @global = Box(); use("global", global);
    @holder = Holder(); use("handle field", holder.box);
    @holder = Holder(); use("object field", holder.inner);
    handles.insertLast(Box()); use("handle element", handles[0]);
    values.resize(1); use("object element", values[0]);
    @holder = Holder(); sum("array field", holder.numbers);
    rows.insertLast(array<int> = {1, 2, 3}); sum("row", rows[0]);
    @table = dictionary(); fill(table);
    @global = Box(); later(dropping(), global);
    println(live + " alive");
}
