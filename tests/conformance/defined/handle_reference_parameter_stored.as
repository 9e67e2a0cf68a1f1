// A handle that is passed by reference can be stored anywhere. The stock VM crashes on this.
class Box { int value = 4; }
class Holder { Box@ box; }
Box@ global;

void toGlobal(Box@ &in box) { @global = box; }
void toField(Holder@ holder, Box@ &in box) { @holder.box = box; }
void fromOutput(Box@ &out box) { @box = Box(); box.value = 5; @global = box; }

void main() {
    toGlobal(Box());
    println("global " + global.value);
    Holder holder;
    toField(holder, Box());
    println("field " + holder.box.value);
    Box@ made;
    fromOutput(@made);
    println("output " + global.value + " " + (made is global));
}
