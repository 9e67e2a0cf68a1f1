/* Every operation of the interpreter: OPERATION(name, shapes, what it does). This list is included once for each use.
 *
 * In a body, `a`, `b`, `c` and `d` are the addresses of the operands, the result first, and `next` points at the words
 * after them. The result may overlap any other operand. The macros and functions are those of execute.c and access.h.
 */

/* clang-format off */

/* Copies */
OPERATION(MOVE_1, COPY_NUMBER, put_u8(a, get_u8(b)))
OPERATION(MOVE_2, TWO, put_u16(a, get_u16(b)))
OPERATION(MOVE_4, COPY_NUMBER, put_u32(a, get_u32(b)))
OPERATION(MOVE_8, COPY_NUMBER, put_u64(a, get_u64(b)))
OPERATION(MOVE_VEC2, TWO, put_vec2(a, get_vec2(b)))
OPERATION(MOVE_VEC3, COPY, put_vec3(a, get_vec3(b)))
OPERATION(MOVE_STRING, LOAD, put_string(a, get_string(b)))
OPERATION(MOVE_BYTES, TWO_RARE, memmove(a, b, (size_t)next++->bits))
OPERATION(ADDRESS, LOAD, put_address(a, b))

/* Counting. TAKE is an INIT, and REPLACE an ASSIGN, whose source gives its reference away. */
OPERATION(INIT_OBJECT, COPY, put_object(a, retained(get_object(b))))
OPERATION(TAKE_OBJECT, COPY, put_object(a, take_object(b)))
OPERATION(ASSIGN_OBJECT, COPY, replace_object(cx, a, retained(get_object(b))))
OPERATION(REPLACE_OBJECT, COPY, replace_object(cx, a, take_object(b)))
OPERATION(DROP_OBJECT, ONE, replace_object(cx, a, NULL))
OPERATION(INIT_STRING, LOAD, put_string(a, chb_string_copy(string_at(b))))
OPERATION(TAKE_STRING, TWO, put_string(a, take_string(b)))
OPERATION(ASSIGN_STRING, TWO, chb_string_assign(cx, string_at(a), string_at(b)))
OPERATION(REPLACE_STRING, TWO, chb_string_replace(cx, string_at(a), take_string(b)))
OPERATION(DROP_STRING, ONE, chb_string_replace(cx, string_at(a), (chb_string){0}))
OPERATION(RETAIN_VALUE, ONE_RARE, next++->type->retain(a))
OPERATION(RELEASE_VALUE, ONE_RARE, next++->type->release(cx, a))

/* Objects */
OPERATION(NEW, ONE, chb_object *made = chb_object_new_sampled(cx, next++->type); put_object(a, made); REQUIRE(made))
OPERATION(CAST, TWO, put_object(a, chb_object_cast(get_object(b), next++->type)))
OPERATION(CHECK_NULL, ONE, CHECK(get_object(a)))
OPERATION(CHECK_INDEX, ELEMENT, (void)a)

/* Arithmetic. Where the sign makes no difference there is only the signed operation. */
#define UNARY(name, shapes, T, From, function) OPERATION(name, shapes, put_##T(a, function(get_##From(b))))
#define BINARY(name, shapes, T, function) OPERATION(name, shapes, put_##T(a, function##_##T(get_##T(b), get_##T(c))))
#define SHIFT(name, shapes, T, function) OPERATION(name, shapes, put_##T(a, function##_##T(get_##T(b), get_u32(c))))
#define CHECKED(name, shapes, T, function) OPERATION(name, shapes, \
    vm_##T value; REQUIRE(function##_##T(cx, get_##T(b), get_##T(c), &value)); put_##T(a, value))
#define WITH_PRODUCT(name, shapes, T, function) OPERATION(name, shapes, \
    put_##T(a, function##_##T(get_##T(b), chb_multiply_##T(get_##T(c), get_##T(d)))))

#define RING(NAME, T, shapes, product_sums) \
    BINARY(ADD_##NAME, shapes, T, chb_add) \
    BINARY(SUBTRACT_##NAME, shapes, T, chb_subtract) \
    BINARY(MULTIPLY_##NAME, shapes, T, chb_multiply) \
    WITH_PRODUCT(ADD_PRODUCT_##NAME, product_sums, T, chb_add) \
    WITH_PRODUCT(SUBTRACT_PRODUCT_##NAME, product_sums, T, chb_subtract) \
    UNARY(NEGATE_##NAME, TWO, T, T, chb_negate_##T)
RING(I32, i32, ARITHMETIC, PRODUCT_SUM)
RING(I64, i64, THREE, FOUR_RARE)
RING(F32, f32, ARITHMETIC, PRODUCT_SUM)
RING(F64, f64, ARITHMETIC, PRODUCT_SUM)

#define DIVISION(NAME, T, quotients, remainders) \
    CHECKED(DIVIDE_##NAME, quotients, T, chb_checked_divide) \
    CHECKED(MODULO_##NAME, remainders, T, chb_checked_modulo) \
    CHECKED(POWER_##NAME, THREE_RARE, T, chb_checked_power)
DIVISION(I32, i32, THREE, THREE)
DIVISION(U32, u32, THREE, THREE)
DIVISION(I64, i64, THREE_RARE, THREE_RARE)
DIVISION(U64, u64, THREE_RARE, THREE_RARE)
DIVISION(F32, f32, THREE, THREE_RARE)
DIVISION(F64, f64, THREE, THREE_RARE)
OPERATION(DIVIDE_BY_CONSTANT, TWO, put_i32(a, divide_by_constant(get_i32(b), next++)))
OPERATION(MODULO_BY_CONSTANT, TWO, put_i32(a, modulo_by_constant(get_i32(b), next)); next += 2)

#define BITS(NAME, T, UNSIGNED, U, shapes) \
    BINARY(AND_##NAME, shapes, T, chb_and) \
    BINARY(OR_##NAME, THREE, T, chb_or) \
    BINARY(XOR_##NAME, THREE, T, chb_xor) \
    SHIFT(SHIFT_LEFT_##NAME, THREE, T, chb_shift_left) \
    SHIFT(SHIFT_RIGHT_##NAME, THREE, T, chb_shift_right) \
    SHIFT(SHIFT_RIGHT_##UNSIGNED, shapes, U, chb_shift_right) \
    UNARY(COMPLEMENT_##NAME, TWO_RARE, T, T, chb_complement_##T)
BITS(I32, i32, U32, u32, BITWISE)
BITS(I64, i64, U64, u64, THREE)

/* Conversions. One to a narrower integer is a MOVE. */
UNARY(I8_TO_I32, TWO_RARE, i32, i8, (int32_t))
UNARY(U8_TO_I32, LOAD, i32, u8, (int32_t))
UNARY(I16_TO_I32, TWO_RARE, i32, i16, (int32_t))
UNARY(U16_TO_I32, TWO_RARE, i32, u16, (int32_t))
UNARY(I32_TO_I64, TWO, i64, i32, (int64_t))
UNARY(U32_TO_I64, TWO, i64, u32, (int64_t))
UNARY(F32_TO_F64, TWO, f64, f32, (double))
UNARY(F64_TO_F32, TWO, f32, f64, (float))
#define REAL_CONVERSIONS(NAME, T) \
    UNARY(I32_TO_##NAME, TWO, T, i32, (vm_##T)) \
    UNARY(U32_TO_##NAME, TWO_RARE, T, u32, (vm_##T)) \
    UNARY(I64_TO_##NAME, TWO_RARE, T, i64, (vm_##T)) \
    UNARY(U64_TO_##NAME, TWO_RARE, T, u64, (vm_##T)) \
    UNARY(NAME##_TO_I32, TWO, i32, T, chb_##T##_to_i32) \
    UNARY(NAME##_TO_I64, TWO_RARE, i64, T, chb_##T##_to_i64)
REAL_CONVERSIONS(F32, f32)
REAL_CONVERSIONS(F64, f64)

/* Tests. A COMPARE's last word is 1 to give the opposite. */
#define RELATION(NAME, T, shapes, holds) \
    OPERATION(IF_##NAME, shapes, JUMP_IF(get_##T(a) holds get_##T(b))) \
    OPERATION(IF_NOT_##NAME, shapes, JUMP_IF(!(get_##T(a) holds get_##T(b)))) \
    OPERATION(COMPARE_##NAME, THREE_RARE, put_u32(a, (get_##T(b) holds get_##T(c)) ^ (uint32_t)next++->bits))
#define ORDER(NAME, T, shapes) RELATION(LESS_##NAME, T, shapes, <) RELATION(AT_MOST_##NAME, T, shapes, <=)
RELATION(EQUAL_I32, i32, TEST_ELEMENT, ==)
RELATION(EQUAL_I64, i64, TEST, ==)
RELATION(EQUAL_F32, f32, TEST_RARE, ==)
RELATION(EQUAL_F64, f64, TEST_RARE, ==)
ORDER(I32, i32, TEST_ELEMENT)
ORDER(U32, u32, TEST_LENGTH)
ORDER(I64, i64, TEST)
ORDER(U64, u64, TEST_RARE)
ORDER(F32, f32, TEST)
ORDER(F64, f64, TEST)
OPERATION(IF_ZERO_U8, FLAG, JUMP_IF(!get_u8(a)))
OPERATION(IF_NOT_ZERO_U8, FLAG, JUMP_IF(get_u8(a)))

/* The end of a loop: polls, adds its first word to a, and tests. */
#define LOOP_END(name, T, holds) OPERATION(name, COUNTED, \
    TICK(); \
    vm_##T counter = chb_add_##T(get_##T(a), get_##T(next++)); \
    put_##T(a, counter); \
    JUMP_IF(counter holds get_##T(b)))
#define LOOP_ENDS(NAME, T) \
    LOOP_END(LOOP_LESS_##NAME, T, <) LOOP_END(LOOP_NOT_LESS_##NAME, T, >=) \
    LOOP_END(LOOP_AT_MOST_##NAME, T, <=) LOOP_END(LOOP_NOT_AT_MOST_##NAME, T, >)
LOOP_ENDS(I32, i32)
LOOP_ENDS(U32, u32)
LOOP_END(LOOP_NOT_EQUAL_I32, i32, !=)

/* Control */
OPERATION(POLL, NO_OPERANDS, TICK())
OPERATION(JUMP, NO_OPERANDS, GO_TO(next))
OPERATION(LOOP, NO_OPERANDS, TICK(); GO_TO(next))
OPERATION(SWITCH, ONE, GO_TO(next + 1 + (get_u32(a) < get_u32(next) ? get_u32(a) : get_u32(next))))
OPERATION(IF_CAUGHT, NO_OPERANDS, JUMP_IF(chb_catch(cx)))

/* The last word of a call has the slot of its result, and the size of its arguments or, for CALL, of the new frame. */
OPERATION(CALL, ARGUMENTS, callee = next[0].code; next += 2; ENTER(next[-1].at.offset))
OPERATION(CALL_C, ARGUMENTS, target = next[0].function; next += 2; INVOKE(below(frame, next[-1].at.offset)))
OPERATION(CALL_VIRTUAL, ARGUMENTS, goto call_virtual)
OPERATION(CALL_INTERFACE, ARGUMENTS, goto call_interface)
OPERATION(CALL_DELEGATE, ARGUMENTS, goto call_delegate)
OPERATION(RETURN, NO_OPERANDS, LEAVE())
OPERATION(RETURN_1, RETURNED, LEAVE_WITH(u8, get_u8(a)))
OPERATION(RETURN_4, RETURNED, LEAVE_WITH(u32, get_u32(a)))
OPERATION(RETURN_8, RETURNED, LEAVE_WITH(u64, get_u64(a)))
OPERATION(RETURN_VEC3, ONE, LEAVE_WITH(vec3, get_vec3(a)))
OPERATION(RETURN_STRING, ONE, LEAVE_WITH(string, get_string(a)))
OPERATION(RETURN_SUM, TWO, LEAVE_WITH(i32, chb_add_i32(get_i32(a), get_i32(b))))
OPERATION(RETURN_BYTES, ONE_RARE, LEAVE(memmove(result_of(caller, pc), a, (size_t)next->bits)))
OPERATION(UNWIND, NO_OPERANDS, goto unwind)
OPERATION(LEAVE_SEGMENT, NO_OPERANDS, next = vm_stack_pop(cx))
OPERATION(NOTE_POSITION, NO_OPERANDS, NOTE_POSITION())
OPERATION(TRAP, NO_OPERANDS, goto trap)
OPERATION(EXIT, NO_OPERANDS, return NULL)

/* The library's hottest functions: see intrinsics.c. */
#define VECTORS(NAME, T, shapes) \
    OPERATION(ADD_##NAME, shapes, put_##T(a, chb_##T##_add(get_##T(b), get_##T(c)))) \
    OPERATION(SUBTRACT_##NAME, shapes, put_##T(a, chb_##T##_subtract(get_##T(b), get_##T(c)))) \
    OPERATION(MULTIPLY_##NAME, shapes, put_##T(a, chb_##T##_multiply(get_##T(b), get_f32(c)))) \
    OPERATION(DIVIDE_##NAME, THREE_RARE, put_##T(a, chb_##T##_divide(get_##T(b), get_f32(c)))) \
    OPERATION(DOT_##NAME, shapes, put_f32(a, chb_##T##_dot(get_##T(b), get_##T(c)))) \
    OPERATION(ADD_PRODUCT_##NAME, FOUR, \
        put_##T(a, chb_##T##_add(get_##T(b), chb_##T##_multiply(get_##T(c), get_f32(d))))) \
    OPERATION(SUBTRACT_PRODUCT_##NAME, FOUR_RARE, \
        put_##T(a, chb_##T##_subtract(get_##T(b), chb_##T##_multiply(get_##T(c), get_f32(d))))) \
    UNARY(NEGATE_##NAME, TWO_RARE, T, T, chb_##T##_negate) \
    UNARY(NORMALIZED_##NAME, TWO_RARE, T, T, chb_##T##_normalized) \
    OPERATION(DISTANCE_##NAME, THREE_RARE, put_f32(a, chb_##T##_distance(get_##T(b), get_##T(c)))) \
    UNARY(LENGTH_##NAME, TWO_RARE, f32, T, chb_##T##_length)
VECTORS(VEC2, vec2, THREE_RARE)
VECTORS(VEC3, vec3, VECTOR)
OPERATION(MAKE_VEC2, THREE_RARE, put_vec2(a, chb_vec2_make(get_f32(b), get_f32(c))))
OPERATION(MAKE_VEC3, FOUR, put_vec3(a, chb_vec3_make(get_f32(b), get_f32(c), get_f32(d))))
OPERATION(CROSS_VEC3, THREE_RARE, put_vec3(a, chb_vec3_cross(get_vec3(b), get_vec3(c))))
#define FIXED(NAME, name) \
    OPERATION(NAME##_FIXED, THREE_RARE, put_fixed(a, chb_fixed_##name(get_fixed(b), get_fixed(c))))
FIXED(ADD, add)
FIXED(SUBTRACT, subtract)
FIXED(MULTIPLY, multiply)
FIXED(DIVIDE, divide)
OPERATION(COMPARE_FIXED, THREE_RARE, put_i32(a, chb_fixed_compare(get_fixed(b), get_fixed(c))))
#define ORDERING(NAME, T, name) \
    OPERATION(MIN_##NAME, THREE_RARE, put_##T(a, chb_min_##name(get_##T(b), get_##T(c)))) \
    OPERATION(MAX_##NAME, THREE_RARE, put_##T(a, chb_max_##name(get_##T(b), get_##T(c)))) \
    OPERATION(CLAMP_##NAME, FOUR_RARE, put_##T(a, chb_clamp_##name(get_##T(b), get_##T(c), get_##T(d))))
ORDERING(I32, i32, int)
ORDERING(F32, f32, float)
OPERATION(LERP, FOUR_RARE, put_f32(a, chb_lerp(get_f32(b), get_f32(c), get_f32(d))))
UNARY(SQRT, TWO, f32, f32, chb_sqrt)
UNARY(ABS, TWO, f32, f32, chb_abs)
UNARY(FLOOR, TWO_RARE, f32, f32, chb_floor)
UNARY(SIN, TWO_RARE, f32, f32, chb_sin)
UNARY(COS, TWO_RARE, f32, f32, chb_cos)
OPERATION(STRING_LENGTH, TWO, put_u32(a, chb_string_length(string_at(b))))
OPERATION(STRING_EQUALS, THREE_RARE, put_u8(a, chb_string_equals(string_at(b), string_at(c))))
OPERATION(STRING_ADD, THREE_RARE,
    put_string(a, chb_string_add(cx, string_at(b), string_at(c))); REQUIRE(!cx->failed))
OPERATION(STRING_APPEND, TWO_RARE, chb_string_append(cx, string_at(a), string_at(b)); REQUIRE(!cx->failed))
OPERATION(STRING_AT, THREE_RARE,
    put_bytes(a, chb_string_at(cx, string_at(b), get_u32(c))); REQUIRE(get_bytes(a)))
OPERATION(STRING_BYTE, THREE_RARE,
    const uint8_t *byte = chb_string_at(cx, string_at(b), get_u32(c)); REQUIRE(byte); put_u32(a, *byte))
OPERATION(STRING_WRITABLE_AT, THREE_RARE,
    put_bytes(a, chb_string_writable_at(cx, string_at(b), get_u32(c))); REQUIRE(get_bytes(a)))
OPERATION(ARRAY_IS_EMPTY, OF_RECEIVER, put_u8(a, chb_array_is_empty(object_at(b), object_at(b)->type)))
OPERATION(ARRAY_INSERT_LAST, RECEIVER_AND_ONE, insert_last(cx, object_at(a), b); REQUIRE(!cx->failed))
OPERATION(ARRAY_REMOVE_AT, RECEIVER_AND_ONE,
    chb_array_remove_at(cx, object_at(a), object_at(a)->type, get_u32(b)); REQUIRE(!cx->failed))
OPERATION(ARRAY_REMOVE_LAST, RECEIVER,
    chb_array_remove_last(cx, object_at(a), object_at(a)->type); REQUIRE(!cx->failed))

#undef UNARY
#undef BINARY
#undef SHIFT
#undef CHECKED
#undef WITH_PRODUCT
#undef RING
#undef DIVISION
#undef BITS
#undef REAL_CONVERSIONS
#undef RELATION
#undef ORDER
#undef LOOP_END
#undef LOOP_ENDS
#undef VECTORS
#undef FIXED
#undef ORDERING
/* clang-format on */
