/* What the tests of the CLI cannot reach, or only by waiting for minutes. */
#include "build/cache.h"
#include "build/process.h"

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

typedef struct fixture {
    chb_arena arena;
    chb_diagnostics diagnostics;
    const char *folder;
} fixture;

static int set_up(void **state) {
    fixture *self = *state = test_calloc(1, sizeof *self);
    self->folder = chb_folder_create_unique(&self->arena, "/tmp/cherub-build-test-");
    return !self->folder;
}

static int tear_down(void **state) {
    fixture *self = *state;
    chb_path_remove(self->folder);
    chb_arena_free(&self->arena);
    test_free(self);
    return 0;
}

static const char *write_file(fixture *self, const char *name, const char *text) {
    const char *path = chb_path_join(&self->arena, self->folder, name);
    assert_int_equal(chb_file_write(path, (chb_bytes){text, strlen(text)}), 0);
    return path;
}

static chb_process run_shell(fixture *self, const char *script, chb_bytes input, uint32_t time_limit_ms) {
    chb_process process = {.input = input, .time_limit_ms = time_limit_ms};
    chb_names_add_words(&self->arena, &process.arguments, "/bin/sh -c");
    APPEND(&self->arena, process.arguments, script);
    chb_processes_run(&self->arena, &process, 1, NULL, NULL);
    return process;
}

static void more_than_a_pipe_holds_goes_both_ways(void **state) {
    fixture *self = *state;
    const chb_bytes input = {chb_arena_allocate(&self->arena, 1 << 22), 1 << 22};
    const chb_process copied = run_shell(self, "cat; echo done >&2; exit 3", input, 0);
    assert_int_equal(copied.output.size, input.size);
    assert_string_equal(copied.errors.data, "done\n");
    assert_int_equal(copied.exit_status, 3);

    const chb_process ignored = run_shell(self, "exit 0", input, 0);
    assert_true(chb_process_succeeded(&ignored));
}

static void on_child(int number) { (void)number; }

static void a_host_may_block_and_handle_the_signal_of_a_child(void **state) {
    sigset_t child, mask;
    struct sigaction action = {.sa_handler = on_child};
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigaction(SIGCHLD, &action, NULL);
    sigprocmask(SIG_BLOCK, &child, NULL);
    assert_int_equal(run_shell(*state, "exit 3", (chb_bytes){0}, 0).exit_status, 3);
    sigprocmask(SIG_UNBLOCK, &child, &mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &action);
    assert_true(sigismember(&mask, SIGCHLD));
    assert_true(action.sa_handler == on_child);
}

static void a_pipe_is_written_to_and_not_replaced(void **state) {
    fixture *self = *state;
    const char *path = chb_path_join(&self->arena, self->folder, "pipe");
    assert_int_equal(mkfifo(path, 0600), 0);
    const int reader = open(path, O_RDONLY | O_NONBLOCK);
    write_file(self, "pipe", "one ");
    assert_int_equal(chb_file_update(path, (chb_bytes){"two", 3}), 0);
    char text[8] = "";
    assert_int_equal(read(reader, text, sizeof text - 1), 7);
    assert_string_equal(text, "one two");
    close(reader);
}

static void a_process_that_hangs_is_stopped(void **state) {
    const chb_process process = run_shell(*state, "exec sleep 1000", (chb_bytes){0}, 50);
    assert_non_null(strstr(process.failure, "was stopped"));
}

static void a_program_that_cannot_start_does_not_stop_the_others(void **state) {
    fixture *self = *state;
    chb_process processes[40] = {0};
    for (uint32_t i = 0; i < CHB_COUNT(processes); i++)
        chb_names_add_words(&self->arena, &processes[i].arguments, i % 2 ? "/absent" : "/bin/echo $HOME;");
    chb_processes_run(&self->arena, processes, CHB_COUNT(processes), NULL, NULL);
    for (uint32_t i = 0; i < CHB_COUNT(processes); i += 2) {
        assert_string_equal(processes[i].output.data, "$HOME;\n");
        assert_non_null(strstr(processes[i + 1].failure, "could not be started"));
    }
}

static void writing_keeps_a_files_links_and_permissions(void **state) {
    fixture *self = *state;
    const char *target = write_file(self, "target", "old");
    assert_int_equal(chmod(target, 0600), 0);
    assert_int_equal(symlink("target", chb_path_join(&self->arena, self->folder, "link")), 0);

    write_file(self, "link", "new");

    chb_bytes content;
    struct stat status;
    chb_names names;
    assert_int_equal(chb_file_read(&self->arena, target, &content), 0);
    assert_string_equal(content.data, "new");
    assert_int_equal(stat(target, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    assert_int_equal(chb_folder_list(&self->arena, self->folder, &names), 0);
    assert_int_equal(names.count, 2);
}

static void a_result_is_not_kept_if_its_input_changed_during_the_build(void **state) {
    fixture *self = *state;
    const char *input = write_file(self, "input.h", "text");
    chb_file_status status;
    assert_int_equal(chb_file_inspect(input, &status), 0);
    for (int is_settled = 0; is_settled <= 1; is_settled++) {
        chb_cache cache;
        chb_hash recorded = {0}, recalled = {0};
        assert_true(chb_cache_open(&cache, &self->arena, self->folder, (chb_hash){0}, &self->diagnostics));
        cache.opened_at = status.changed_at + (is_settled ? 1 : -1);
        chb_cache_record_inputs(&cache, &recorded, (chb_names){&input, 1, 1});
        assert_int_equal(chb_cache_recall_inputs(&cache, &recalled, NULL), is_settled);
        assert_int_equal(chb_hash_equal(recorded, recalled), is_settled);
        chb_cache_close(&cache);
    }
}

static void another_build_of_the_tool_sees_no_entry(void **state) {
    fixture *self = *state;
    for (uint64_t version = 1; version <= 2; version++) {
        chb_cache cache;
        assert_true(chb_cache_open(&cache, &self->arena, self->folder, (chb_hash){version, 0}, &self->diagnostics));
        assert_false(chb_cache_has(&cache, (chb_hash){0}, "reply"));
        assert_true(chb_cache_write(&cache, (chb_hash){0}, "reply", (chb_bytes){"x", 1}));
        assert_true(chb_cache_has(&cache, (chb_hash){0}, "reply"));
        chb_cache_close(&cache);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {TEST(more_than_a_pipe_holds_goes_both_ways),
                                       TEST(a_process_that_hangs_is_stopped),
                                       TEST(a_host_may_block_and_handle_the_signal_of_a_child),
                                       TEST(a_pipe_is_written_to_and_not_replaced),
                                       TEST(a_program_that_cannot_start_does_not_stop_the_others),
                                       TEST(writing_keeps_a_files_links_and_permissions),
                                       TEST(a_result_is_not_kept_if_its_input_changed_during_the_build),
                                       TEST(another_build_of_the_tool_sees_no_entry)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
