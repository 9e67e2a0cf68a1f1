/* Whatever goes wrong in a reload or a load leaves the game as it was. */
#include "game_fixture.h"
#include "world/state.h"

#include <cherub/array.h>
#include <cherub/frame.h>
#include <cherub/tasks.h>
#include <cherub/timeline.h>

enum { CHECKSUM_AT = 16, HEADER_SIZE = 20 };

/* Two games with equal saves are the same game. */
typedef struct picture {
    unsigned char *bytes;
    size_t size;
} picture;

static picture take_picture(game *self) {
    assert_true(chb_state_save(self->cx, &self->storage, "slot"));
    return (picture){memcpy(malloc(self->save_size), self->save, self->save_size), self->save_size};
}

static void assert_untouched(game *self, picture before) {
    assert_true(chb_state_save(self->cx, &self->storage, "slot"));
    assert_int_equal(self->save_size, before.size);
    assert_memory_equal(self->save, before.bytes, before.size);
    assert_string_equal(self->printed, "");
}

static game *start_busy_game(const char *text, picture *before) {
    game *self = start_game(text);
    play(self, 5);
    self->printed[0] = 0;
    *before = take_picture(self);
    return self;
}

static bool load(game *self) {
    self->reports[0] = 0;
    const bool succeeded = chb_state_load(self->cx, &self->storage, "slot");
    self->allocations_left = -1;
    chb_report_exception(self->cx);
    if (succeeded) self->cx->world->saves.load_count = 0; /* which each load raises */
    return succeeded;
}

static void initialiser_that_throws_or_loops_changes_nothing(void **state) {
    (void)state;
#define MISCHIEF "int Bad() { println('x'); Random::Next(); Scene::CreateEntity('x'); Timer::After(1, Begin);"
    static const char *const versions[] = {
        BUSY_GAME MISCHIEF "throw('no'); return 0; } class Extra {} Extra@ e; int g = Bad();",
        BUSY_GAME MISCHIEF "while (true) {} return 0; } class Extra {} Extra@ e; int g = Bad();",
        BUSY_GAME MISCHIEF "throw('no'); return 0; } class Extra { int n = Bad(); } Extra@ e;"};
    picture before;
    game *self = start_game(BUSY_GAME "class Extra {} Extra@ e; void More() { @e = Extra(); } // LOOPS");
    call(self, "More");
    before = take_picture(self);
    for (size_t i = 0; i < CHB_COUNT(versions); i++) {
        self->reports[0] = 0;
        assert_false(reload(self, versions[i]));
        assert_contains(self->reports, "game.as:");
        assert_untouched(self, before);
    }
    free(before.bytes);
    end_game(self);
}

static void constructor_that_changes_globals_and_throws_in_a_load_changes_nothing(void **state) {
    (void)state;
    game *old = start_game("class Extra {} Extra@ e = Extra();");
    const picture saved = take_picture(old);
    end_game(old);
    game *self = start_game("int n; array<int> list; int Bad() { n++; list.insertLast(1); throw('no'); return 0; }"
                            "class Extra { int more = Bad(); } Extra@ e;");
    const picture before = take_picture(self);
    write_save(self, "slot", saved.bytes, saved.size);
    assert_false(load(self));
    assert_untouched(self, before);
    free(saved.bytes);
    free(before.bytes);
    end_game(self);
}

static void lack_of_memory_at_any_point_changes_nothing(void **state) {
    (void)state;
    picture before;
    game *self = start_busy_game(BUSY_GAME "class Extra { int gone; } Extra e; string lost;", &before);
    long budget = 0;
    for (; self->allocations_left = budget, !load(self); budget++) assert_untouched(self, before);
    assert_true(budget > 50);
    const version next = compile(self, BUSY_GAME "class Extra { array<int> fresh; } Extra e;");
    for (budget = 0; self->allocations_left = budget, !switch_to(self, next); budget++) assert_untouched(self, before);
    assert_true(budget > 50);
    free(before.bytes);
    end_game(self);
}

static void assert_refused(game *self, picture before, const char *reason) {
    assert_false(load(self));
    assert_contains(self->reports, reason);
    assert_untouched(self, before);
}

static void truncated_changed_or_foreign_file_is_refused(void **state) {
    (void)state;
    picture before;
    game *self = start_busy_game(BUSY_GAME, &before);
    for (size_t size = 0; size < before.size; size += size < 2 * HEADER_SIZE ? 1 : 37) {
        self->save_size = size;
        assert_refused(self, before, size ? "'slot' is cut short" : "does not exist");
    }
    self->save[before.size / 2] ^= 1;
    assert_refused(self, before, "is damaged");
    self->save[8] = 2;
    assert_refused(self, before, "another version");
    write_save(self, "slot", "{\"version\": 1, \"entities\": []}", 30);
    assert_refused(self, before, "is not a saved game");
    free(before.bytes);
    end_game(self);
}

static uint32_t next_random(uint32_t *seed) {
    *seed = *seed * 1664525u + 1013904223u;
    return *seed >> 8;
}

/* The checksum is made right again, so that the damage reaches the reader. */
static void mutate(game *self, uint32_t *seed) {
    for (uint32_t count = 1 + next_random(seed) % 3; count--;) {
        const size_t span = next_random(seed) % 2 ? self->save_size - HEADER_SIZE : self->save_size / 4;
        unsigned char *byte = self->save + self->save_size - 1 - next_random(seed) % span;
        *byte = (unsigned char)(next_random(seed) % 2 ? next_random(seed) : *byte + next_random(seed) % 5 - 2);
    }
    uint32_t hash = 2166136261u;
    for (size_t i = HEADER_SIZE; i < self->save_size; i++) hash = (hash ^ self->save[i]) * 16777619u;
    for (int i = 0; i < 4; i++) self->save[CHECKSUM_AT + i] = (unsigned char)(hash >> 8 * i);
}

/* Set CHERUB_MUTATIONS for a longer run. */
static void mutated_save_is_refused_or_gives_a_game_that_can_be_saved(void **state) {
    (void)state;
    const char *asked = getenv("CHERUB_MUTATIONS");
    picture before;
    game *self = start_busy_game(BUSY_GAME, &before);
    uint32_t seed = 1, refused = 0, accepted = 0;
    for (long count = asked ? strtol(asked, NULL, 10) : 4000; count--;) {
        mutate(self, &seed);
        if (load(self)) {
            accepted++;
            assert_true(chb_state_save(self->cx, &self->storage, "slot"));
            write_save(self, "slot", before.bytes, before.size);
            assert_true(load(self));
        } else {
            refused++;
        }
        assert_untouched(self, before);
    }
    assert_true(refused && accepted);
    free(before.bytes);
    end_game(self);
}

/* Gives two waiting tasks to `edit`, and then saves, loads and plays. */
static void check_tampering(void (*edit)(chb_task *first, chb_task *second), const char *report) {
    game *self = start_game("TaskHandle@ a, b; void Begin() { @a = StartCoroutine(A); @b = StartCoroutine(B); }"
                            "void A() { string s = 'a text that is counted ' + Random::Next(); Inner(); print(s); }"
                            "void Inner() { array<int> list(2); WaitSteps(1); print('' + list[1]); }"
                            "void B() { int n = Random::Int(7, 7); WaitSteps(1); print('' + n); }");
    const char *globals = (const char *)chb_module_globals(self->cx, self->current.module);
    const chb_field *fields = self->current.module->globals;
    edit(*(chb_task *const *)(globals + fields[0].offset), *(chb_task *const *)(globals + fields[1].offset));
    assert_true(chb_state_save(self->cx, &self->storage, "slot"));
    assert_true(load(self));
    play(self, 2);
    assert_contains(self->reports, report);
    assert_string_equal(self->printed, "");
    end_game(self);
}

static void swap_frames(chb_task *first, chb_task *second) {
    chb_object *frames = first->frames;
    first->frames = second->frames;
    second->frames = frames;
}

static void cut_off_inner_frame(chb_task *first, chb_task *second) {
    chb_frame *outer = (chb_frame *)first->frames;
    chb_object *inner = outer->inner;
    outer->inner = NULL;
    ((chb_frame *)inner)->inner = second->frames;
    second->frames = inner;
}

static void coroutine_with_foreign_or_too_few_frames_ends_with_an_exception(void **state) {
    (void)state;
    check_tampering(swap_frames, "game.as:1: The saved game has a coroutine that does not match its code\n  at A");
    check_tampering(cut_off_inner_frame, "does not match its code\n  at Inner (game.as:1)\n  at A");
}

static void coroutine_that_waits_in_an_object_whose_class_is_gone_ends_with_an_exception(void **state) {
    (void)state;
#define WAITER "class Base { int n; void Go() { WaitSteps(2); print('' + n++); } } Base@ b; void Run() { b.Go(); }"
    game *self = start_game(WAITER "class Kid : Base {} void Begin() { @b = Kid(); StartCoroutine(Run); }");
    assert_true(reload(self, WAITER "class Other : Base {} void Begin() { @b = Other(); StartCoroutine(Run); }"));
    play(self, 3);
    assert_contains(self->reports, "Null pointer access\n  at Run");
    end_game(self);
}

static void timeline_that_could_not_play_is_refused(void **state) {
    (void)state;
    picture before;
    game *self = start_busy_game("Timeline line; void Begin() { line.AddKey('x', 1, 1); line.Play(); }", &before);
    for (int damage = 0; damage < 2; damage++) {
        const char *globals = (const char *)chb_module_globals(self->cx, self->current.module);
        chb_timeline *timeline = *(chb_timeline *const *)(globals + self->current.module->globals[0].offset);
        chb_object **keys = ((chb_array *)timeline->keys)->items, *key = *keys;
        const int32_t time = timeline->time;
        damage ? (void)(*keys = NULL) : (void)(timeline->time = INT32_MIN);
        assert_true(chb_state_save(self->cx, &self->storage, "slot"));
        *keys = key, timeline->time = time;
        assert_refused(self, before, "is damaged");
    }
    free(before.bytes);
    end_game(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(initialiser_that_throws_or_loops_changes_nothing),
        cmocka_unit_test(constructor_that_changes_globals_and_throws_in_a_load_changes_nothing),
        cmocka_unit_test(lack_of_memory_at_any_point_changes_nothing),
        cmocka_unit_test(truncated_changed_or_foreign_file_is_refused),
        cmocka_unit_test(mutated_save_is_refused_or_gives_a_game_that_can_be_saved),
        cmocka_unit_test(timeline_that_could_not_play_is_refused),
        cmocka_unit_test(coroutine_with_foreign_or_too_few_frames_ends_with_an_exception),
        cmocka_unit_test(coroutine_that_waits_in_an_object_whose_class_is_gone_ends_with_an_exception),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
