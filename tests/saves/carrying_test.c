/* What a reload and a save both keep, and how both follow changes to the scripts. */
#include "game_fixture.h"

/* Plays `before` for three steps and `after` for six, through a reload and through a save. */
static void check(const char *before, const char *after, const char *shown, const char *notes) {
    for (int is_save = 0; is_save < 2; is_save++) {
        game *self = start_game(before);
        play(self, 3);
        if (is_save)
            self = resume(self, after);
        else if (!reload(self, after))
            fail_msg("%s", self->reports);
        play(self, 6);
        assert_string_equal(self->reports, "");
        assert_string_equal(call(self, "Show"), shown);
        assert_string_equal(self->notes, notes);
        end_game(self);
    }
}

static void game_goes_on_as_if_nothing_had_happened(void **state) {
    (void)state;
    enum { STEPS = 12 };
    game *plain = start_game(BUSY_GAME);
    play(plain, STEPS);
    char *expected = strdup(call(plain, "Show"));
    assert_string_equal(plain->reports, "");
    assert_contains(expected, "true 3a secret");
    end_game(plain);
    for (int is_save = 0; is_save < 2; is_save++) {
        game *self = start_game(BUSY_GAME);
        for (int step = 0; step < STEPS; step++) {
            if (is_save)
                self = resume(self, BUSY_GAME);
            else if (!reload(self, BUSY_GAME))
                fail_msg("%s", self->reports);
            assert_string_equal(self->notes, "");
            play(self, 1);
        }
        assert_string_equal(call(self, "Show"), expected);
        end_game(self);
    }
    free(expected);
}

static void fields_are_added_removed_reordered_and_renamed(void **state) {
    (void)state;
    check("class A { int x; int gone; [Id(\"k\")] int first; string old; } A a;"
          "void Begin() { a.x = 1; a.gone = 2; a.first = 3; a.old = 'four'; }",
          "class P { int n = 9; } int Roll() { println('noise'); return 8; }"
          "class A { [FormerName(\"old\")] string fresh; array<int> none; [Id(\"k\")] int second; int x; int y = 5;"
          "  array<int> some = {6, 7}; int rolled = Roll(); P part; } A a;"
          "void Show() { print(a.fresh + a.none.length() + a.second + a.x + a.y + a.some[1] + a.rolled + a.part.n); }",
          "four0315789", "the field 'A::gone' no longer exists\n");
}

static void retyped_field_converts_only_without_loss(void **state) {
    (void)state;
    check("class A { int a; float b; float c; int d; int e; array<int> f; } A o;"
          "void Begin() { o.a = 3; o.b = 2; o.c = 2.5; o.d = 300; o.e = 1; o.f = {4}; }",
          "class A { double a; int b; int c = 7; uint8 d = 8; string e = 'e'; array<float> f; } A o;"
          "void Show() { print('' + o.a + o.b + o.c + o.d + o.e + o.f[0] / 8); }",
          "3278e0.5",
          "the field 'A::c' had a value that it can no longer hold, so it starts from its default\n"
          "the field 'A::d' had a value that it can no longer hold, so it starts from its default\n"
          "the field 'A::e' has a new type, so it starts from its default\n");
}

static void untouched_values_follow_their_defaults_and_constants_their_text(void **state) {
    (void)state;
    check("class A { int speed = 300; string s = 'a'; array<int> w = {1}; } A kept, changed; const string K = 'old';"
          "int idle = 1, busy = 1; int rolled = Random::Int(5, 5);"
          "void Begin() { changed.speed = 1; changed.w[0] = 5; busy = 2; }",
          "class A { int speed = 400; string s = 'b'; array<int> w = {2, 3}; } A kept, changed; const string K = 'new';"
          "int idle = 7, busy = 7; int rolled = Random::Int(6, 6);"
          "void Show() { print(kept.speed + kept.s + kept.w[1] + ' ' + changed.speed + changed.w[0] + K + idle + busy +"
          "  rolled); }",
          "400b3 15new725", "");
}

static void enum_members_keep_their_names(void **state) {
    (void)state;
    check("enum E { A, B, C } E x, y; array<E> list; void Begin() { x = B; y = C; list = {A, B}; }",
          "enum E { B = 5, A } E x, y; array<E> list; void Show() { print('' + x + list[0] + list[1]); }", "565",
          "the global 'y' had a value that it can no longer hold, so it starts from its default\n");
}

static void classes_are_renamed_removed_and_given_other_parents(void **state) {
    (void)state;
    check("class Base { int n; } class Old : Base {} class Gone : Base {} class Kid : Base { int own; }"
          "array<Base@> all; Kid kid; void Begin() { all = {Old(), Gone()}; all[0].n = 1; kid.n = 2; kid.own = 3; }",
          "class Base { int n; } [FormerName(\"Old\")] class New : Base {} class Other { int n; int m = 4; }"
          "class Kid : Other { int own; } array<Base@> all; Kid kid;"
          "void Show() { print('' + cast<New>(all[0]).n + (all[1] is null) + kid.n + kid.own + kid.m); }",
          "1true234",
          "the class 'Gone' no longer exists, so references to its objects are null\n"
          "some values in a 'array<Base@>' no longer fit it, so they start from zero\n");
}

static void delegate_runs_the_new_body_or_fails(void **state) {
    (void)state;
    check("funcdef int F(); int A() { return 1; } int B() { return 2; } F@ a, b, c;"
          "void Begin() { @a = A; @b = B; @c = function() { return 3; }; }",
          "funcdef int F(); int A() { return 4; } F@ a, b, c; void Begin() { @c = function() { return 5; }; }"
          "void Show() { print('' + a() + c()); try { b(); } catch { print(getExceptionInfo()); } }",
          "45Unbound function called",
          "the function 'B()' is gone or has new parameters, so handles to it are null\n"
          "the global 'b' had a value that it can no longer hold, so it starts from its default\n");
}

static void delegates_return_with_their_function(void **state) {
    (void)state;
#define HOLDERS "funcdef int F(); class Box { int n = 5; F@ kept; "
#define SHOW                                                                                                   \
    "Box box; F@ plain; array<F@> list; dictionary map; void Put(F@ f) { print(f is null ? '-' : '' + f()); }" \
    "void Show() { Put(plain); Put(box.kept); Put(list[0]); Put(list[1]); Put(cast<F>(map['f'])); }"
    static const char whole[] =
        HOLDERS "int N() { return n; } } int A() { return 1; }" SHOW
                "void Begin() { @plain = A; @box.kept = F(box.N); list = {A, F(Box().N)}; @map['f'] = plain; }";
    static const char *const broken[] = {HOLDERS "}" SHOW, HOLDERS "int N(int i) { return i; } } void A() {}" SHOW, ""};
    for (size_t i = 0; i < CHB_COUNT(broken); i++) {
        game *self = start_game(whole);
        for (int turn = 0; turn < 2; turn++) {
            assert_true(reload(self, broken[i]));
            assert_string_equal(call(self, "Show"), *broken[i] ? "-----" : "");
            assert_int_equal(strstr(self->notes, "the function 'A()' is gone") != NULL, turn == 0);
        }
        assert_true(chb_state_save(self->cx, &self->storage, "slot"));
        assert_true(reload(self, whole));
        /* The fields of a class that is gone wait too. */
        assert_string_equal(call(self, "Show"), "15151");
        assert_string_equal(self->reports, "");
        end_game(self);
    }
}

static void objects_are_told_of_a_load_once_the_game_is_whole(void **state) {
    (void)state;
    static const char text[] =
        "class Loud { ~Loud() { print(' end'); } } class Plain { Loud@ loud = Loud();"
        "  void OnSaveLoaded() { print('plain ' + Save::LoadCount() + Scene::Find('a').valid); @loud = null; } }"
        "class Thing : Behaviour { void OnSaveLoaded() { print(' ' + entity.name); throw('oops'); } }"
        "Plain plain; Behaviour@ dead; void Begin() { Scene::CreateEntity('a').AddScript('Thing');"
        "  @dead = Scene::CreateEntity('b').AddScript('Thing'); dead.entity.Destroy(); }";
    game *self = start_game(text);
    assert_true(reload(self, text));
    self = resume(self, text);
    assert_string_equal(self->printed, "plain 1true end a");
    assert_contains(self->reports, "oops");
    end_game(self);
}

static void coroutine_goes_on_unless_more_than_constants_changed(void **state) {
    (void)state;
#define STARTER "TaskHandle@ t; void Begin() { StartCoroutine(A); @t = StartCoroutine(B); } void B() { Inner(); }"
    check(STARTER "void A() { int n = Random::Int(4, 4); WaitSteps(5); print('old' + n); }"
                  "void Inner() { WaitSteps(5); }",
          STARTER "void A() { int n = Random::Int(6, 6); WaitSteps(5); print('new' + n); }"
                  "void Inner() { WaitSteps(5); print('never'); } void Show() { print('' + t.running); }",
          "new4false", "the coroutine 'B()' was cancelled: the code has changed around 'Inner() wait 0'\n");
}

static void coroutine_outlasts_any_edit_of_constants_comments_and_other_functions(void **state) {
    (void)state;
#define MOODS "enum Mood { Calm, Angry } void Begin() { StartCoroutine(A); }"
    check(MOODS "void Ready() {} void A() { Ready(); WaitSteps(5); print('' + 1 + Calm + false); }",
          MOODS "void Ready() { WaitSteps(9); }"
                "void A() { Ready(); /* why */\n WaitSteps(5); print('' + -(2 * 3) + Mood::Angry + true); }",
          "-61true", "");
}

#define LAMBDAS(list) "void Begin() {" list "}"
#define LATER(text) "StartCoroutine(function() { WaitSteps(5); print('" text "'); });"
#define TIMER(text) "Timer::After(0.08, function() { print('" text "'); });"

static void lambdas_that_look_alike_keep_their_own_coroutines(void **state) {
    (void)state;
    check(LAMBDAS(LATER("a") LATER("b") LATER("b")), LAMBDAS(LATER("a") LATER("b") LATER("b")), "abb", "");
    check(LAMBDAS(LATER("a") LATER("b")), LAMBDAS(LATER("x") LATER("b") LATER("a")), "ab", "");
    check(LAMBDAS(LATER("a") LATER("b")), LAMBDAS(LATER("a") LATER("edited")), "aedited", "");
}

static void lambda_is_never_taken_for_its_neighbour(void **state) {
    (void)state;
    check(LAMBDAS(TIMER("a") TIMER("b")), LAMBDAS(TIMER("x") TIMER("a") TIMER("b")), "ab", "");
    check(LAMBDAS(TIMER("a") TIMER("b")), LAMBDAS(TIMER("edited") TIMER("b")), "editedb", "");
    check(LAMBDAS(TIMER("a") TIMER("b")), LAMBDAS(TIMER("b")), "b",
          "the function 'lambda 1 of 2 in Begin' is gone or has new parameters, so handles to it are null\n"
          "the task that ran 'lambda 1 of 2 in Begin' was cancelled\n");
}

static void coroutine_is_cancelled_if_its_call_may_now_reach_another_override(void **state) {
    (void)state;
#define BASE                                                                                            \
    "class Base { void Go() { string s = 'x' + Random::Int(1, 1); WaitSteps(5); print(s); } } Base@ b;" \
    "void Run() { b.Go(); } void Begin() { @b = Kid(); StartCoroutine(Run); }"                          \
    "class Third : Base { void Go() { WaitSteps(1); } }"
    check(BASE "class Kid : Base {}", BASE "class Kid : Base { void Go() { WaitSteps(1); print('kid'); } }", "",
          "the coroutine 'Run()' was cancelled: the code has changed around 'Base::Go(Base) wait 0'\n");
}

static void timer_follows_a_behaviour_that_is_renamed(void **state) {
    (void)state;
#define TICKER " : Behaviour { void Start() { Timer::Every(0.1, Routine(this.Tick)); } void Tick() { print('tick'); } }"
    check("class Old" TICKER "void Begin() { Scene::CreateEntity('e').AddScript('Old'); }",
          "[FormerName(\"Old\")] class New" TICKER, "tick", "");
}

static void behaviour_that_gains_an_update_gets_it(void **state) {
    (void)state;
    check("class B : Behaviour {} void Begin() { Scene::CreateEntity('e').AddScript('B'); }",
          "class B : Behaviour { void Start() { print('start'); } void Update(float dt) { print('u'); } }", "uuuuuu",
          "");
}

static void what_was_commented_out_comes_back(void **state) {
    (void)state;
    static const char whole[] =
        "enum E { A, B } class Item { int n; } class Keeper { int x; array<Item@> items; E e; } Keeper k; string g;"
        "class Mover : Behaviour { int steps; void Update(float dt) { steps++; } } Behaviour@ held;"
        "void Begin() { k.x = 1; k.items = {Item()}; k.items[0].n = 2; k.e = B; g = 'g';"
        "  @held = Scene::CreateEntity('e').AddScript('Mover'); }"
        "void Show() { print('' + k.x + k.items[0].n + k.e + g + cast<Mover>(held).steps +"
        "  (Scene::Find('e').GetScript('Mover') is held)); }";
    game *self = start_game(whole);
    play(self, 3);
    for (int i = 0; i < 2; i++) {
        assert_true(reload(self, "class Keeper {} Keeper k; Behaviour@ held;"));
        play(self, 1);
    }
    assert_string_equal(self->notes, "");
    assert_true(reload(self, whole));
    play(self, 1);
    assert_string_equal(call(self, "Show"), "121g4true");
    end_game(self);
}

static void elements_of_a_class_that_was_commented_out_come_back_to_their_places(void **state) {
    (void)state;
#define HERD                                                                                                  \
    "class Base { int n; } array<Base@> herd, grown; void Grow() { grown.insertAt(0, null); }"                \
    "void Show() { for (uint i = 0; i < 2; i++) print((herd[i] is null ? -1 : herd[i].n) + ' '); print('' + " \
    "(grown[0] is null)); }"
#define RARE "class Rare : Base {} void Begin() { herd = {Base(), Rare()}; herd[1].n = 7; grown = {Rare()}; }"
    game *self = start_game(HERD RARE);
    for (int i = 0; i < 2; i++) assert_true(reload(self, HERD));
    assert_string_equal(call(self, "Show"), "0 -1 true");
    call(self, "Grow");
    assert_true(reload(self, HERD RARE));
    assert_string_equal(call(self, "Show"), "0 7 true");
    end_game(self);
}

static void long_chain_needs_no_stack(void **state) {
    (void)state;
#define CHAIN                                                                                                          \
    "class N { N@ next; } N@ head; void Begin() { for (int i = 0; i < 100000; i++) { N n; @n.next = head; @head = n; " \
    "} }"
    check(CHAIN, CHAIN "void Show() { int c = 0; for (N@ n = head; n !is null; @n = n.next) c++; print('' + c); }",
          "100000", "");
}

static chb_object *followed;

static void follow(void *user, chb_object *from, chb_object *to) {
    if (from != followed) return;
    chb_retain(followed = to);
    chb_release(((game *)user)->cx, from);
}

static bool always(void *user, const chb_object *object, const chb_field *field) { return user && object && field; }

static void host_keeps_its_handles_and_learns_of_moves(void **state) {
    (void)state;
    game *self = start_game("class A { int64 n = 1; }");
    uint32_t stranded_count = 1;
    self->hooks = (chb_transfer_desc){.moved = follow, .is_overridden = always, .stranded_count = &stranded_count};
    chb_object *first = followed = chb_class_create(self->cx, chb_registry_find_type(self->current.registry, "A"));
    chb_instance handle;
    assert_int_equal(chb_instance_hold(self->engine, first, &handle), CHB_OK);

    assert_true(reload(self, "class A { int64 n = 2; void F() {} }"));
    assert_ptr_equal(chb_instance_object(self->engine, handle), first);
    assert_true(reload(self, "class A { string s; int64 n = 3; }"));
    assert_ptr_not_equal(followed, first);
    assert_ptr_equal(chb_instance_object(self->engine, handle), followed);
    assert_int_equal(stranded_count, 0);
    int64_t *n = (int64_t *)((char *)followed + followed->type->fields[1].offset);
    assert_int_equal(*n, 1);

    assert_true(chb_state_save(self->cx, &self->storage, "slot"));
    *n = 50;
    chb_release(self->cx, followed);
    assert_true(chb_state_load(self->cx, &self->storage, "slot"));
    const chb_object *loaded = chb_instance_object(self->engine, handle);
    assert_int_equal(*(const int64_t *)((const char *)loaded + loaded->type->fields[1].offset), 1);
    end_game(self);
}

static void memory_is_flat_over_reloads_and_loads(void **state) {
    (void)state;
    game *self = start_game(BUSY_GAME);
    size_t settled = 0;
    for (int i = 0; i < 6; i++) {
        assert_true(reload(self, BUSY_GAME));
        assert_true(chb_state_save(self->cx, &self->storage, "slot") &&
                    chb_state_load(self->cx, &self->storage, "slot"));
        if (i == 1) settled = self->bytes_in_use;
    }
    assert_int_equal(self->bytes_in_use, settled);
    assert_string_equal(self->printed, "");
    end_game(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(game_goes_on_as_if_nothing_had_happened),
        cmocka_unit_test(fields_are_added_removed_reordered_and_renamed),
        cmocka_unit_test(retyped_field_converts_only_without_loss),
        cmocka_unit_test(untouched_values_follow_their_defaults_and_constants_their_text),
        cmocka_unit_test(enum_members_keep_their_names),
        cmocka_unit_test(classes_are_renamed_removed_and_given_other_parents),
        cmocka_unit_test(delegate_runs_the_new_body_or_fails),
        cmocka_unit_test(delegates_return_with_their_function),
        cmocka_unit_test(objects_are_told_of_a_load_once_the_game_is_whole),
        cmocka_unit_test(coroutine_goes_on_unless_more_than_constants_changed),
        cmocka_unit_test(coroutine_outlasts_any_edit_of_constants_comments_and_other_functions),
        cmocka_unit_test(lambdas_that_look_alike_keep_their_own_coroutines),
        cmocka_unit_test(lambda_is_never_taken_for_its_neighbour),
        cmocka_unit_test(coroutine_is_cancelled_if_its_call_may_now_reach_another_override),
        cmocka_unit_test(timer_follows_a_behaviour_that_is_renamed),
        cmocka_unit_test(behaviour_that_gains_an_update_gets_it),
        cmocka_unit_test(what_was_commented_out_comes_back),
        cmocka_unit_test(elements_of_a_class_that_was_commented_out_come_back_to_their_places),
        cmocka_unit_test(long_chain_needs_no_stack),
        cmocka_unit_test(host_keeps_its_handles_and_learns_of_moves),
        cmocka_unit_test(memory_is_flat_over_reloads_and_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
