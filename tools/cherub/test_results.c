#include "test_results.h"

#include "build/files.h"
#include "ir/ir.h"
#include "state/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A statement is then left alone, so that a hot loop does not run into the time-out. */
enum { MOST_COUNTED = 10000 };

static bool is_utf8(chb_bytes bytes) {
    json_object *string = json_object_new_string_len(bytes.data, (int)bytes.size);
    const bool is_text = chb_json_is_text(string);
    json_object_put(string);
    return is_text;
}

/* A script may print any bytes, and XML has no way to hold some of them. */
static void add_xml(chb_text *text, const char *before, chb_bytes bytes, const char *after) {
    const bool is_text = !bytes.size || is_utf8(bytes);
    chb_text_add(text, before);
    for (size_t i = 0; i < bytes.size; i++) {
        const unsigned char byte = (unsigned char)bytes.data[i];
        const bool is_noncharacter =
            bytes.size - i >= 3 && !memcmp(bytes.data + i, "\xEF\xBF", 2) && (unsigned char)bytes.data[i + 2] >= 0xBE;
        if ((byte < ' ' && byte != '\n' && byte != '\t') || (byte >= 0x80 && !is_text) || is_noncharacter)
            chb_text_add(text, "?");
        else if (strchr("<>&\"", byte))
            chb_text_format(text, "&#%d;", byte);
        else
            chb_text_add_bytes(text, &byte, 1);
        if (is_noncharacter) i += 2;
    }
    chb_text_add(text, after);
}

static chb_bytes bytes_of(const char *text) { return (chb_bytes){text, strlen(text)}; }

static void add_time(chb_text *text, uint64_t microseconds) {
    chb_text_format(text, " time=\"%" PRIu64 ".%06" PRIu64 "\">\n", microseconds / 1000000, microseconds % 1000000);
}

static void add_case(chb_text *text, const cli_test_case *test) {
    const chb_location *location = &test->function->metadata->location;
    add_xml(text, "    <testcase name=\"", bytes_of(test->function->name), "\"");
    add_xml(text, " classname=\"", bytes_of(location->file), "\"");
    add_xml(text, " file=\"", bytes_of(location->file), "\"");
    chb_text_format(text, " line=\"%" PRIu32 "\"", location->line);
    add_time(text, test->microseconds);
    if (test->failure.size) {
        add_xml(text, "      <failure message=\"", (chb_bytes){test->failure.data, strcspn(test->failure.data, "\n")},
                "\">");
        add_xml(text, "", (chb_bytes){test->failure.data, test->failure.size}, "</failure>\n");
    }
    if (test->output.size)
        add_xml(text, "      <system-out>", (chb_bytes){test->output.data, test->output.size}, "</system-out>\n");
    chb_text_add(text, "    </testcase>\n");
}

void cli_format_junit(cli_test_cases tests, const char *suite, chb_text *text) {
    uint32_t failures = 0;
    uint64_t microseconds = 0;
    FOR_EACH (i, tests) {
        failures += tests.items[i].failure.size > 0;
        microseconds += tests.items[i].microseconds;
    }
    add_xml(text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"", bytes_of(suite),
            "\"");
    chb_text_format(text, " tests=\"%" PRIu32 "\" failures=\"%" PRIu32 "\" errors=\"0\"", tests.count, failures);
    add_time(text, microseconds);
    FOR_EACH (i, tests) add_case(text, &tests.items[i]);
    chb_text_add(text, "  </testsuite>\n</testsuites>\n");
}

/* Of one mark. A line has several if it was inlined, or starts a loop. */
typedef struct cli_line_count {
    const chb_site *site;
    uint32_t count;
} line_count;

static void count_line(vm_observer *self, const vm_activation *at, vm_mark *mark) {
    (void)self;
    if (++((line_count *)mark->user)->count == MOST_COUNTED) vm_arm(at ? at->code : NULL, mark, false);
}

static void count_marks(cli_coverage *coverage, chb_arena *arena, const vm_code *code, vm_mark *marks,
                        uint32_t mark_count) {
    for (vm_mark *mark = marks; mark < marks + mark_count; mark++) {
        if (!(mark->flags & IR_MARK_LINE) || !mark->site || !mark->site->file || !mark->site->line) continue;
        line_count *count = mark->user = NEW(arena, line_count);
        count->site = mark->site;
        APPEND(arena, coverage->counts, count);
        vm_arm(code, mark, true);
    }
}

void cli_coverage_start(cli_coverage *coverage, chb_arena *arena, const chb_module *module) {
    coverage->observer.trapped = count_line;
    const vm_program *program = vm_program_of(module);
    if (!program) return;
    for (uint32_t i = 0; i < program->function_count; i++) {
        const vm_code *code = program->functions[i];
        if (code->mark_count) count_marks(coverage, arena, code, code->marks, code->mark_count);
    }
    if (program->guest_mark_count) count_marks(coverage, arena, NULL, program->guest_marks, program->guest_mark_count);
}

static int compare_lines(const void *left, const void *right) {
    const chb_site *a = (*(line_count *const *)left)->site, *b = (*(line_count *const *)right)->site;
    const int order = strcmp(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

void cli_coverage_format(cli_coverage *coverage, chb_text *text, uint32_t *reached, uint32_t *total) {
    *reached = *total = 0;
    chb_text_add(text, "");
    if (!coverage->counts.count) return;
    line_count **at = coverage->counts.items, **end = at + coverage->counts.count;
    qsort(at, coverage->counts.count, sizeof(line_count *), compare_lines);
    while (at < end) {
        const char *file = (*at)->site->file, *real = chb_path_real(text->arena, file);
        uint32_t lines = 0, lines_reached = 0;
        chb_text_format(text, "TN:\nSF:%s\n", real ? real : file);
        for (; at < end && !strcmp((*at)->site->file, file); lines++) {
            line_count **first = at;
            uint64_t count = 0;
            for (; at < end && !compare_lines(first, at); at++) count += (*at)->count;
            chb_text_format(text, "DA:%" PRIu32 ",%" PRIu64 "\n", (*first)->site->line, count);
            lines_reached += count > 0;
        }
        chb_text_format(text, "LF:%" PRIu32 "\nLH:%" PRIu32 "\nend_of_record\n", lines, lines_reached);
        *reached += lines_reached;
        *total += lines;
    }
}
