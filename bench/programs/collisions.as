// Stresses linked lists and casts: a spatial hash of mixed actors is rebuilt and searched in every frame.
const int FRAMES = 600;
const int ACTORS = 3000;
const int WORLD = 1024;
const int CELL = 32;
const int CELLS = WORLD / CELL;

uint seed = 31337;

int roll(int bound) {
    seed = seed * 1664525 + 1013904223;
    return int(seed >> 16) % bound;
}

class Actor {
    int x, y, dx, dy;
    Actor@ next;

    Actor() {
        x = roll(WORLD);
        y = roll(WORLD);
        dx = roll(7) - 3;
        dy = roll(7) - 3;
    }

    void move() {
        x = (x + dx + WORLD) % WORLD;
        y = (y + dy + WORLD) % WORLD;
    }

    bool touches(const Actor@ other) const {
        int gapX = x - other.x, gapY = y - other.y;
        return gapX * gapX + gapY * gapY < 400;
    }
}

class Ship : Actor { int health = 100, gold = 0; }
class Mine : Actor { int damage = 7; }
class Coin : Actor { int worth = 3; }

class SpatialHash {
    private array<Actor@> heads(CELLS * CELLS);

    void rebuild(array<Actor@> &actors) {
        for (uint i = 0; i < heads.length(); i++) @heads[i] = null;
        for (uint i = 0; i < actors.length(); i++) {
            Actor@ actor = actors[i];
            int cell = actor.y / CELL * CELLS + actor.x / CELL;
            @actor.next = heads[cell];
            @heads[cell] = actor;
        }
    }

    Actor@ first(int column, int row) { return heads[(row + CELLS) % CELLS * CELLS + (column + CELLS) % CELLS]; }
}

void meet(Ship@ ship, Actor@ other) {
    Mine@ mine = cast<Mine>(other);
    if (mine !is null) {
        ship.health -= mine.damage;
        if (ship.health <= 0) {
            ship.health = 100;
            ship.gold /= 2;
        }
        return;
    }
    Coin@ coin = cast<Coin>(other);
    if (coin !is null) ship.gold += coin.worth;
}

void main() {
    array<Actor@> actors;
    for (int i = 0; i < ACTORS; i++) {
        if (i % 3 == 0) actors.insertLast(Ship());
        else if (i % 3 == 1) actors.insertLast(Mine());
        else actors.insertLast(Coin());
    }
    SpatialHash hash;
    int checksum = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (uint i = 0; i < actors.length(); i++) actors[i].move();
        hash.rebuild(actors);
        for (uint i = 0; i < actors.length(); i++) {
            Ship@ ship = cast<Ship>(actors[i]);
            if (ship is null) continue;
            for (int around = 0; around < 9; around++) {
                Actor@ other = hash.first(ship.x / CELL + around % 3 - 1, ship.y / CELL + around / 3 - 1);
                for (; other !is null; @other = other.next)
                    if (other !is ship && ship.touches(other)) meet(ship, other);
            }
            checksum = (checksum * 31 + ship.gold + ship.health) % 1000003;
        }
    }
    println("collisions " + checksum);
}
