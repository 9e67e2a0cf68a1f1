// What every generated program may use. One definition a line, and none calls another: unused ones are left out.
int fuel, tries, births, deaths;
void begin(int seed) { println("== " + seed); tries = births = deaths = 0; }
void end() { println(births == deaths ? "end" : "LEAKED"); }
void caught() { println("caught " + getExceptionInfo()); }
int born() { return ++births; }
void died(int id) { if (id != 0) deaths++; println("~" + id); }
void showSigned(int64 value) { println("" + value); }
void showUnsigned(uint64 value) { println("" + value); }
void showBool(bool value) { println("" + value); }
// The sign of a NaN depends on the order in which the C compiler takes operands, so it is never shown.
void showReal(double value) { println(value != value ? "nan" : formatFloat(value, "e", 0, 16)); }
double tame(double value) { return value != value ? 0 : value; }
int fail(int code) { if (code % 3 == 0) throw("fail " + code); return code; }
