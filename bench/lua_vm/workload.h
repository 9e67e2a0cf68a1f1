// The measurements, over the two functions that each program defines.
#pragma once
#include "measure.h"

typedef enum method { IDLE, UPDATE, CALL_HOST, ACCESS, SIEVE, METHOD_COUNT } method;
static const char *const method_names[METHOD_COUNT] = {"Idle", "Update", "CallHost", "Access", "Sieve"};

static void call_with_real(int object, method which, double dt);
static void call_with_count(method which, int count);

static inline void call_each(method which) {
    for (int frame = 0; frame < FRAMES; frame++)
        for (int i = 0; i < OBJECTS; i++) call_with_real(i, which, DT);
}

static void idle_all(void) { call_each(IDLE); }
static void update_all(void) { call_each(UPDATE); }
static void call_host(void) { call_with_count(CALL_HOST, HOST_CALLS); }
static void access_fields(void) { call_with_count(ACCESS, HOST_CALLS); }
static void sieve(void) { call_with_count(SIEVE, HOST_CALLS / 10); }

static inline void report_all(void) {
    report_ns("enter", idle_all, OBJECTS * FRAMES);
    report_ns("update", update_all, OBJECTS * FRAMES);
    report_ns("call", call_host, HOST_CALLS);
    report_ns("field", access_fields, HOST_CALLS);
    report_ns("loop", sieve, HOST_CALLS / 10);
}
