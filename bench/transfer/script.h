/* The objects that both sides carry over, and the two versions of their class. */
#define UNIT_FIELDS "int health; float x; float y; string name; Unit@ target;"
#define UNITS(fields)                                                                                         \
    "class Unit { " fields " } array<Unit@> units;"                                                           \
    "void Fill(int count) { for (int i = 0; i < count; i++) { Unit u; u.health = i % 100; u.x = i; u.y = -i;" \
    "  u.name = 'unit'; if (i > 0) @u.target = units[i / 2]; units.insertLast(u); } }"                        \
    "int Check() { int sum = 0; for (uint i = 1; i < units.length(); i++) sum += units[i].target.health;"     \
    "  return sum; }"
#define OLD_SCRIPT UNITS(UNIT_FIELDS)
#define NEW_SCRIPT UNITS("double armour = 5; " UNIT_FIELDS)
