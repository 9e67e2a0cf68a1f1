/* Private to <cherub/register.h>: lists and choices in the preprocessor. */
#ifndef CHERUB_REGISTER_LISTS_H
#define CHERUB_REGISTER_LISTS_H

/* clang-format off */
#define CHB_NOTHING(...)
#define CHB_OPEN(...) __VA_ARGS__
#define CHB_JOIN(a, b) CHB_JOIN_NOW(a, b)
#define CHB_JOIN_NOW(a, b) a##b
#define CHB_QUOTE(...) #__VA_ARGS__
#define CHB_FIRST(...) CHB_FIRST_NOW(__VA_ARGS__, ~)
#define CHB_FIRST_NOW(first, ...) first
#define CHB_SECOND(...) CHB_SECOND_NOW(__VA_ARGS__, ~)
#define CHB_SECOND_NOW(first, second, ...) second
#define CHB_THIRD(...) CHB_THIRD_NOW(__VA_ARGS__, ~)
#define CHB_THIRD_NOW(first, second, third, ...) third
#define CHB_REST(...) CHB_REST_NOW(__VA_ARGS__)
#define CHB_REST_NOW(first, ...) __VA_ARGS__

/* A rule is a macro that gives CHB_RULE(text). CHB_APPLIED(rule(...)) is that text, or nothing where there is no such
 * macro, so each pass defines only the rules that it needs. */
#define CHB_RULE(...) ~, (__VA_ARGS__)
#define CHB_APPLIED(...) CHB_UNWRAP(CHB_SECOND(__VA_ARGS__, ()))
#define CHB_UNWRAP(wrapped) CHB_OPEN wrapped

/* The members of a list in brackets, or the one thing that has none. */
#define CHB_LOOSEN(x) CHB_SECOND(CHB_LOOSEN_PROBE x, CHB_OPEN)(x)
#define CHB_LOOSEN_PROBE(...) ~, CHB_UNWRAP

/* f(pass, owner, n, x) for each x, with n counting down to 1. A macro cannot be used within its own expansion, so the
 * calls are put off until one of the three below, one for each level of nesting, scans them. */
#define CHB_EACH(f, pass, owner, ...) CHB_JOIN(CHB_EACH_, CHB_LENGTH_OF(__VA_ARGS__))(f, pass, owner, __VA_ARGS__)
#define CHB_SCAN_ITEMS(...) __VA_ARGS__
#define CHB_SCAN_MEMBERS(...) __VA_ARGS__
#define CHB_SCAN_FORMS(...) __VA_ARGS__

/* A length comes in brackets, which tells it from the 65th entry of a list that is too long. */
#define CHB_LENGTH_OF(...) CHB_LENGTH_IN(CHB_65TH(__VA_ARGS__, \
    (64), (63), (62), (61), (60), (59), (58), (57), (56), (55), (54), (53), (52), (51), (50), (49), \
    (48), (47), (46), (45), (44), (43), (42), (41), (40), (39), (38), (37), (36), (35), (34), (33), \
    (32), (31), (30), (29), (28), (27), (26), (25), (24), (23), (22), (21), (20), (19), (18), (17), \
    (16), (15), (14), (13), (12), (11), (10), (9), (8), (7), (6), (5), (4), (3), (2), (1), ~))
#define CHB_LENGTH_IN(found) CHB_LENGTH_AMONG(CHB_LENGTH_PROBE found, TOO_LONG, ~)
#define CHB_LENGTH_PROBE(length) ~, length
#define CHB_LENGTH_AMONG(...) CHB_LENGTH_NOW(__VA_ARGS__)
#define CHB_LENGTH_NOW(probe, length, ...) length
#define CHB_EACH_TOO_LONG(...) \
    _Pragma("GCC error \"a module has at most 64 items, a type 63 members, and a function 64 parameters\"")
#define CHB_65TH( \
    _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, \
    _17, _18, _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, \
    _33, _34, _35, _36, _37, _38, _39, _40, _41, _42, _43, _44, _45, _46, _47, _48, \
    _49, _50, _51, _52, _53, _54, _55, _56, _57, _58, _59, _60, _61, _62, _63, _64, n, ...) n

#define CHB_EACH_1(f, p, o, x) f CHB_NOTHING()(p, o, 1, x)
#define CHB_EACH_2(f, p, o, x, ...) f CHB_NOTHING()(p, o, 2, x) CHB_EACH_1(f, p, o, __VA_ARGS__)
#define CHB_EACH_3(f, p, o, x, ...) f CHB_NOTHING()(p, o, 3, x) CHB_EACH_2(f, p, o, __VA_ARGS__)
#define CHB_EACH_4(f, p, o, x, ...) f CHB_NOTHING()(p, o, 4, x) CHB_EACH_3(f, p, o, __VA_ARGS__)
#define CHB_EACH_5(f, p, o, x, ...) f CHB_NOTHING()(p, o, 5, x) CHB_EACH_4(f, p, o, __VA_ARGS__)
#define CHB_EACH_6(f, p, o, x, ...) f CHB_NOTHING()(p, o, 6, x) CHB_EACH_5(f, p, o, __VA_ARGS__)
#define CHB_EACH_7(f, p, o, x, ...) f CHB_NOTHING()(p, o, 7, x) CHB_EACH_6(f, p, o, __VA_ARGS__)
#define CHB_EACH_8(f, p, o, x, ...) f CHB_NOTHING()(p, o, 8, x) CHB_EACH_7(f, p, o, __VA_ARGS__)
#define CHB_EACH_9(f, p, o, x, ...) f CHB_NOTHING()(p, o, 9, x) CHB_EACH_8(f, p, o, __VA_ARGS__)
#define CHB_EACH_10(f, p, o, x, ...) f CHB_NOTHING()(p, o, 10, x) CHB_EACH_9(f, p, o, __VA_ARGS__)
#define CHB_EACH_11(f, p, o, x, ...) f CHB_NOTHING()(p, o, 11, x) CHB_EACH_10(f, p, o, __VA_ARGS__)
#define CHB_EACH_12(f, p, o, x, ...) f CHB_NOTHING()(p, o, 12, x) CHB_EACH_11(f, p, o, __VA_ARGS__)
#define CHB_EACH_13(f, p, o, x, ...) f CHB_NOTHING()(p, o, 13, x) CHB_EACH_12(f, p, o, __VA_ARGS__)
#define CHB_EACH_14(f, p, o, x, ...) f CHB_NOTHING()(p, o, 14, x) CHB_EACH_13(f, p, o, __VA_ARGS__)
#define CHB_EACH_15(f, p, o, x, ...) f CHB_NOTHING()(p, o, 15, x) CHB_EACH_14(f, p, o, __VA_ARGS__)
#define CHB_EACH_16(f, p, o, x, ...) f CHB_NOTHING()(p, o, 16, x) CHB_EACH_15(f, p, o, __VA_ARGS__)
#define CHB_EACH_17(f, p, o, x, ...) f CHB_NOTHING()(p, o, 17, x) CHB_EACH_16(f, p, o, __VA_ARGS__)
#define CHB_EACH_18(f, p, o, x, ...) f CHB_NOTHING()(p, o, 18, x) CHB_EACH_17(f, p, o, __VA_ARGS__)
#define CHB_EACH_19(f, p, o, x, ...) f CHB_NOTHING()(p, o, 19, x) CHB_EACH_18(f, p, o, __VA_ARGS__)
#define CHB_EACH_20(f, p, o, x, ...) f CHB_NOTHING()(p, o, 20, x) CHB_EACH_19(f, p, o, __VA_ARGS__)
#define CHB_EACH_21(f, p, o, x, ...) f CHB_NOTHING()(p, o, 21, x) CHB_EACH_20(f, p, o, __VA_ARGS__)
#define CHB_EACH_22(f, p, o, x, ...) f CHB_NOTHING()(p, o, 22, x) CHB_EACH_21(f, p, o, __VA_ARGS__)
#define CHB_EACH_23(f, p, o, x, ...) f CHB_NOTHING()(p, o, 23, x) CHB_EACH_22(f, p, o, __VA_ARGS__)
#define CHB_EACH_24(f, p, o, x, ...) f CHB_NOTHING()(p, o, 24, x) CHB_EACH_23(f, p, o, __VA_ARGS__)
#define CHB_EACH_25(f, p, o, x, ...) f CHB_NOTHING()(p, o, 25, x) CHB_EACH_24(f, p, o, __VA_ARGS__)
#define CHB_EACH_26(f, p, o, x, ...) f CHB_NOTHING()(p, o, 26, x) CHB_EACH_25(f, p, o, __VA_ARGS__)
#define CHB_EACH_27(f, p, o, x, ...) f CHB_NOTHING()(p, o, 27, x) CHB_EACH_26(f, p, o, __VA_ARGS__)
#define CHB_EACH_28(f, p, o, x, ...) f CHB_NOTHING()(p, o, 28, x) CHB_EACH_27(f, p, o, __VA_ARGS__)
#define CHB_EACH_29(f, p, o, x, ...) f CHB_NOTHING()(p, o, 29, x) CHB_EACH_28(f, p, o, __VA_ARGS__)
#define CHB_EACH_30(f, p, o, x, ...) f CHB_NOTHING()(p, o, 30, x) CHB_EACH_29(f, p, o, __VA_ARGS__)
#define CHB_EACH_31(f, p, o, x, ...) f CHB_NOTHING()(p, o, 31, x) CHB_EACH_30(f, p, o, __VA_ARGS__)
#define CHB_EACH_32(f, p, o, x, ...) f CHB_NOTHING()(p, o, 32, x) CHB_EACH_31(f, p, o, __VA_ARGS__)
#define CHB_EACH_33(f, p, o, x, ...) f CHB_NOTHING()(p, o, 33, x) CHB_EACH_32(f, p, o, __VA_ARGS__)
#define CHB_EACH_34(f, p, o, x, ...) f CHB_NOTHING()(p, o, 34, x) CHB_EACH_33(f, p, o, __VA_ARGS__)
#define CHB_EACH_35(f, p, o, x, ...) f CHB_NOTHING()(p, o, 35, x) CHB_EACH_34(f, p, o, __VA_ARGS__)
#define CHB_EACH_36(f, p, o, x, ...) f CHB_NOTHING()(p, o, 36, x) CHB_EACH_35(f, p, o, __VA_ARGS__)
#define CHB_EACH_37(f, p, o, x, ...) f CHB_NOTHING()(p, o, 37, x) CHB_EACH_36(f, p, o, __VA_ARGS__)
#define CHB_EACH_38(f, p, o, x, ...) f CHB_NOTHING()(p, o, 38, x) CHB_EACH_37(f, p, o, __VA_ARGS__)
#define CHB_EACH_39(f, p, o, x, ...) f CHB_NOTHING()(p, o, 39, x) CHB_EACH_38(f, p, o, __VA_ARGS__)
#define CHB_EACH_40(f, p, o, x, ...) f CHB_NOTHING()(p, o, 40, x) CHB_EACH_39(f, p, o, __VA_ARGS__)
#define CHB_EACH_41(f, p, o, x, ...) f CHB_NOTHING()(p, o, 41, x) CHB_EACH_40(f, p, o, __VA_ARGS__)
#define CHB_EACH_42(f, p, o, x, ...) f CHB_NOTHING()(p, o, 42, x) CHB_EACH_41(f, p, o, __VA_ARGS__)
#define CHB_EACH_43(f, p, o, x, ...) f CHB_NOTHING()(p, o, 43, x) CHB_EACH_42(f, p, o, __VA_ARGS__)
#define CHB_EACH_44(f, p, o, x, ...) f CHB_NOTHING()(p, o, 44, x) CHB_EACH_43(f, p, o, __VA_ARGS__)
#define CHB_EACH_45(f, p, o, x, ...) f CHB_NOTHING()(p, o, 45, x) CHB_EACH_44(f, p, o, __VA_ARGS__)
#define CHB_EACH_46(f, p, o, x, ...) f CHB_NOTHING()(p, o, 46, x) CHB_EACH_45(f, p, o, __VA_ARGS__)
#define CHB_EACH_47(f, p, o, x, ...) f CHB_NOTHING()(p, o, 47, x) CHB_EACH_46(f, p, o, __VA_ARGS__)
#define CHB_EACH_48(f, p, o, x, ...) f CHB_NOTHING()(p, o, 48, x) CHB_EACH_47(f, p, o, __VA_ARGS__)
#define CHB_EACH_49(f, p, o, x, ...) f CHB_NOTHING()(p, o, 49, x) CHB_EACH_48(f, p, o, __VA_ARGS__)
#define CHB_EACH_50(f, p, o, x, ...) f CHB_NOTHING()(p, o, 50, x) CHB_EACH_49(f, p, o, __VA_ARGS__)
#define CHB_EACH_51(f, p, o, x, ...) f CHB_NOTHING()(p, o, 51, x) CHB_EACH_50(f, p, o, __VA_ARGS__)
#define CHB_EACH_52(f, p, o, x, ...) f CHB_NOTHING()(p, o, 52, x) CHB_EACH_51(f, p, o, __VA_ARGS__)
#define CHB_EACH_53(f, p, o, x, ...) f CHB_NOTHING()(p, o, 53, x) CHB_EACH_52(f, p, o, __VA_ARGS__)
#define CHB_EACH_54(f, p, o, x, ...) f CHB_NOTHING()(p, o, 54, x) CHB_EACH_53(f, p, o, __VA_ARGS__)
#define CHB_EACH_55(f, p, o, x, ...) f CHB_NOTHING()(p, o, 55, x) CHB_EACH_54(f, p, o, __VA_ARGS__)
#define CHB_EACH_56(f, p, o, x, ...) f CHB_NOTHING()(p, o, 56, x) CHB_EACH_55(f, p, o, __VA_ARGS__)
#define CHB_EACH_57(f, p, o, x, ...) f CHB_NOTHING()(p, o, 57, x) CHB_EACH_56(f, p, o, __VA_ARGS__)
#define CHB_EACH_58(f, p, o, x, ...) f CHB_NOTHING()(p, o, 58, x) CHB_EACH_57(f, p, o, __VA_ARGS__)
#define CHB_EACH_59(f, p, o, x, ...) f CHB_NOTHING()(p, o, 59, x) CHB_EACH_58(f, p, o, __VA_ARGS__)
#define CHB_EACH_60(f, p, o, x, ...) f CHB_NOTHING()(p, o, 60, x) CHB_EACH_59(f, p, o, __VA_ARGS__)
#define CHB_EACH_61(f, p, o, x, ...) f CHB_NOTHING()(p, o, 61, x) CHB_EACH_60(f, p, o, __VA_ARGS__)
#define CHB_EACH_62(f, p, o, x, ...) f CHB_NOTHING()(p, o, 62, x) CHB_EACH_61(f, p, o, __VA_ARGS__)
#define CHB_EACH_63(f, p, o, x, ...) f CHB_NOTHING()(p, o, 63, x) CHB_EACH_62(f, p, o, __VA_ARGS__)
#define CHB_EACH_64(f, p, o, x, ...) f CHB_NOTHING()(p, o, 64, x) CHB_EACH_63(f, p, o, __VA_ARGS__)
/* clang-format on */

#endif
