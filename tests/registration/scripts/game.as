// game_test.c runs each function whose name starts with "test_".
void check(bool condition) { if (!condition) throw("the check failed"); }
void check(const string &in found, const string &in expected) { if (found != expected) throw("found: " + found); }

funcdef void Action();
string failure_of(Action@ action) {
    try { action(); } catch { return getExceptionInfo(); }
    return "no exception";
}

void test_operators_have_compound_and_reversed_forms() {
    vec3 a(1, 2, 4), b = a * 2;
    check(b == vec3(2, 4, 8) && 2 * a == b && a != b && a < b);
    check(b - a == a && -a + a == vec3() && 4 / a == vec3(4, 2, 1));
    a += b;
    a -= vec3(1, 1, 1);
    (a *= 2) *= 0.5;
    check(a == vec3(2, 5, 11) && a.sum == 18);
    a.Flatten();
    array<vec3> list = {b * 3, a, b * 2};
    list[1] += list[1] * 9;
    list.sortAsc();
    check(list[2] == vec3(20, 0, 110) && list.find(b * 3) == 1);
}

void test_values_are_constructed_copied_and_destroyed() {
    Label first;
    check(first.text == "" && first.size == 0);
    first.text = "a text that is too long to be short: " + score;
    Label second = first;
    array<Label> labels = {first, second};
    first.text += "!";
    second = first;
    labels.resize(40);
    check(labels[1].text + "!", second.text);
    second += "?";
    labels[0] += "!";
    check((labels[0] + "?").text, second.text);
    Hit hit;
    hit.key = Input::Up;
    hit = hit.Later().Later(2).Later(delay: 1);
    check(hit.time == 3.5 && hit.key == Input::Key::Down && hit.is_critical);
}

void test_functions_convert_their_arguments() {
    int whole;
    double fraction;
    Split(2.25, whole, fraction);
    check(whole == 2 && fraction == 0.25 && int(Input::Opposite(Input::Up)) == -1);
    check(Skip("héllo", 3) + Skip("", 1), "llo");
}

void test_variables_are_the_hosts_own() {
    check(Game::score == 7 && MOST_PLAYERS == 4);
    for (int i = 0; i < 3; i++) {
        Game::score++;
        check(ReadScore() == 8 + i);
    }
    check(LEAST == int64(1) << 63 && THIRD == -1.0 / 3 && FIRE == Input::Down);
    level = "the level with a long name, " + score;
    level += level;
    check(level.length() == 60);
    level = "";
    gravity.x = 1;
    gravity *= 2;
    check(gravity == vec3(2, -20, 0));
}
int get_score() property { return Game::score; }

Body@ kept_body;

void test_a_handle_reaches_the_hosts_object() {
    Body@ a = CreateBody(), b = CreateBody();
    a.mass++;
    b.mass *= 3;
    a.position.y += 2;
    a.position += vec3(1, 0, 0);
    check(a.Pull(b) == 6 && a.Pull(null) == -1 && a.position == vec3(1, 2, 0) && b.number == 1);
    check(Spawn(0).Get<Body>() is a && a !is b && CreateBody().mass == 1);
    array<Body@> many;
    for (int i = 0; i < 100; i++) many.insertLast(CreateBody());
    for (int i = 0; i < 100; i++) check(Spawn(0).Get<Body>() is (i == 0 ? b : many[i < 2 ? 0 : i - 2]) || i == 1);
}

void test_a_dead_object_is_an_exception_even_when_its_place_is_reused() {
    check(failure_of(function() { kept_body.mass = 1; }), "Null pointer access");
    @kept_body = CreateBody();
    kept_body.Destroy();
    Body@ newer = CreateBody();
    check(!kept_body.valid && newer.valid && newer !is kept_body && newer.number == 0);
    check(failure_of(function() { kept_body.mass = 5; }), "The Body no longer exists");
    check(failure_of(function() { kept_body.Destroy(); }), "The Body no longer exists");
    check(failure_of(function() { CreateBody().Pull(kept_body); }), "The Body no longer exists");
    check(newer.mass == 1);
}

Texture@ kept_texture;

void test_the_hosts_own_counting_is_followed() {
    Texture@ texture = LoadTexture(64);
    check(texture.Same() is texture && texture.Same().width == 64 && CountTextures() == 1);
    @texture = null;
    check(CountTextures() == 0);
    @kept_texture = LoadTexture(1);
}

Health kept_health;

void test_an_object_that_moves_is_found_again() {
    Entity first = Spawn(10), second = Spawn(20), third = Spawn(30);
    Health last = third.Get<Health>();
    kept_health = first.Get<Health>();
    last.points += first.Destroy();
    last.Damage(1);
    last.points = last.points + second.Destroy();
    third.Get<Health>().points++;
    last.knock += vec3(1, 1, 1);
    check(last.points == 33 && last.knock.z == 1 && last == third.Get<Health>());
    check(Spawn(40).Get<Health>() != kept_health && !kept_health.valid && !Health().valid);
    check(failure_of(function() { kept_health.points--; }), "The Health no longer exists");
    check(failure_of(function() { kept_health.Damage(1); }), "The Health no longer exists");
}

float after(const vec3 &in knock, int count) { return knock.x + count; }

void test_an_object_may_move_within_a_statement() {
    array<Entity> entities;
    for (int i = 0; i < 6; i++) entities.insertLast(Spawn(i));
    Health last = entities[5].Get<Health>();
    last.knock.x = 100;
    check(after(last.knock, entities[0].Destroy()) == 105);
    entities[0] = Spawn(50);
    last = entities[0].Get<Health>();
    int total = 0;
    for (int i = 1; i < 6; i++) total += last.points++ + entities[i].Destroy() + last.points;
    check(total == 260 + 15 + 265);
    Split(7.5, last.points, void);
    check(last.points == 7);
}

class Wanderer : Brain {
    int steps = 5;
    int Think(const string &in about, Body@ body) { return about.length() + int(body.mass); }
    vec3 Steer(vec3 towards) { return towards * steps; }
}

interface Sulking : Brain { void Sulk(); }

class Sulker : Sulking {
    void Sulk() { throw("go away"); }
    vec3 Steer(vec3 towards) { return towards; }
    int Think(const string &in about, Body@ body) { Sulk(); return 0; }
}

Entity kept_entity;

void test_scripts_implement_the_hosts_interface() {
    kept_entity = Spawn(1);
    CreateBody();
    kept_entity.SetBrain(Wanderer());
    check(kept_entity.Think() == 26 + 15 && kept_entity.GetScript<Wanderer>().steps == 5);
    Brain@ brain = kept_entity.GetScript("");
    check(brain.Steer(vec3(1, 0, 0)).x == 5 && kept_entity.GetScript<Sulker>() is null);
    kept_entity.SetBrain(Sulker());
    check(failure_of(function() { kept_entity.Think(); }), "go away");
    kept_entity.SetBrain(null);
    check(failure_of(function() { kept_entity.Think(); }), "Null pointer access");
}

int counters_ended;

class Counter {
    int total, number = -1;
    ~Counter() { counters_ended++; }
    int Add(int tick, const string &in label) { return total += tick + label.length(); }
    int Quit(int tick, const string &in label) { RemoveTimer(number); return counters_ended + number; }
}

void test_a_closure_lives_while_it_is_registered() {
    int first = AddTimer(Timer(Counter().Add));
    Tick(1);
    AddTimer(Timer(Counter().Add));
    check(Tick(2) == 11 + 6 && counters_ended == 0);
    RemoveTimer(first);
    check(counters_ended == 1 && Tick(0) == 10);
    Counter@ quitter = Counter();
    quitter.number = AddTimer(Timer(quitter.Quit));
    @quitter = null;
    check(Tick(0) == 14 + 3 && counters_ended == 2);
    check(Repeat(3, function(tick, label) { return tick; }) == 3);
    check(failure_of(function() { Repeat(2, function(tick, label) { throw(label); return 1; }); }), "again");
    check(failure_of(function() { AddTimer(null); }), "Unbound function called");
}

void add_failing_timer() { AddTimer(function(tick, label) { return 1 / tick; }); }

class Hero : Tank {
    int Power(int bonus) { return 2 * Tank::Power(bonus); }
}

void test_a_c_class_has_string_array_and_handle_fields() {
    Tank unit;
    Hero hero;
    check(unit.name, "a unit with a long name");
    hero.name += " and more";
    hero.scores = {1, 2};
    hero.scores.insertLast(4);
    hero.shells = 3;
    hero.Rest();
    check(2 * hero == 202 && Tank() * 3 == 300);
    check(Game::score == 107);
    @unit.friend = hero;
    @hero.friend = unit;
    check(unit.friend.Total() == 7 && unit.Total() == 0 && hero.armour == 101);
    check(unit.Strike() == 1 && hero.Strike() == 8 && Sum(hero.scores) == 7);
}

void test_a_value_holds_a_handle_whose_fields_can_be_stepped() {
    Target target;
    @target.unit = Hero();
    Target copy = target;
    copy.unit.armour++;
    if (copy.unit !is null) ++target.unit.armour;
    for (int turn = 0; turn++ < 5; target.unit.armour--) {}
    check(copy.unit.armour == 97);
}

const int LIVES = 3;

class Saved {
    Body@ body;
    Body@ gone;
    Health health;
    vec3 place = vec3(1, 2, 3);
}

Saved saved, loaded;

void fill_saved() {
    @saved.gone = CreateBody();
    @saved.body = CreateBody();
    saved.gone.Destroy();
    Spawn(1);
    saved.health = Spawn(2).Get<Health>();
}

void check_loaded() { check(loaded.body is saved.body && loaded.gone is null && loaded.health == saved.health); }

class Defaults {
    int lives = LIVES * 2;
    float speed = -1.5;
    Input::Key key = Input::Down;
    int chosen = ReadScore() > 0 ? 1 : 2;
    bool is_on = true;
    string title = "a title that is not short";
    vec3 up(0, 1, 0);
    fixed2 step = fixed2(fixed(1.5), fixed(2));
    array<vec3> path = {vec3(1, 2, 3)};
    array<array<string>> names = {{"a", "b"}, {}};
    array<int> mixed = {1, ReadScore()};
    int8 small = -3;
    int copied = lives;
    int bare;
    Body@ body = null;
    Defaults() { small = 4; }
}
