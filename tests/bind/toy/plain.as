// What toy.h gives with no hints.

void case_constants_keep_their_value_and_width() {
    println(TOY_CAST + " " + TOY_ALL + " " + TOY_WIDE + " " + TOY_LOWEST);  // > 255 4294967295 1099511627776 -9223372036854775808
    println(TOY_NEGATIVE + " " + TOY_HALF + " " + (TOY_THIRD * 3 == 1) + " " + TOY_LETTER);  // > -256 0.5 true 120
    println(TOY_VERSION + " " + TOY_AFTER_BRACE + " " + TOY_SMALL + " " + TOY_TOP_BIT);  // > toy 1.0 7 3 2147483648
    float unknown = TOY_UNKNOWN;
    println(TOY_ENDLESS + " " + TOY_BOTTOMLESS + " " + (unknown != unknown));  // > inf -inf true
    switch (7) { case TOY_AFTER_BRACE: println("a case"); }  // > a case
}

void case_a_struct_literal_is_a_constant() {
    Tint tint = RED;
    toy_darken(tint);
    println(RED.r + " " + tint.r + " " + toy_brightness(RED) + " " + toy_brightness(Color(1, 2, 3, 4)));  // > 230 115 326 6
}

void case_enums_typedefs_variables_and_forwarding_macros() {
    toy_mood mood = toy_provoke(TOY_CALM);
    toy_real half = TOY_HALF;
    println((mood == TOY_ANGRY) + " " + half + " " + toy_plus(1, 2) + " " + toy_increment(4));  // > true 0.5 3 5
    toy_counter += 5;
    println(toy_ticks() + " " + toy_counter + " " + toy_motto);  // > 15 16 play
}

void case_a_bit_field_leaves_its_neighbours_alone() {
    Flags flags;
    flags.low = 7; flags.high = 511; flags.on = true; flags.after = 9;
    flags.middle = -3;
    println(toy_flags_middle(flags) + " " + flags.low + " " + flags.high + " " + flags.on + " " + flags.after);  // > -3 7 511 true 9
    Register register;
    register.whole = 0xfff0;
    register.mode = 5;
    println(toy_register_mode(register) + " " + register.whole + " " + register.rest);  // > 5 65525 4095
}

void case_the_views_of_a_union_share_storage() {
    Vector vector(1, 2);
    vector.raw[0] = 3;
    vector.v += 5;
    println(vector.x + " " + vector.y + " " + vector.u + " " + vector.raw[1] + " " + toy_vector_sum(vector));  // > 3 7 3 7 10
    refused(function() { Vector other; other.raw[2] = 1; });  // > Index out of bounds
}

void case_reserved_words_get_an_underscore() {
    Span span(1, 2, 3, 4);
    span.is_ = 2;
    println(span.in_ + " " + span.out_ + " " + span.end + " " + span.repeat + " " + span.is_);  // > 1 2 3 4 2
    println(toy_span(in_: 1, out_: 2, end: 3, repeat: 4) + " " + cast_(1));  // > 10 2
}

void case_built_in_names_keep_their_meaning() {
    vec3 standard(1, 2, 3);
    Entity_ theirs(4, 5);
    println(standard.z + " " + theirs.age + " " + toy_depth(vec3_(1, 2, 3), array_(0, 4)));  // > 3 5 7
    println(lerp(0.0f, 2.0f, 0.5f) + " " + lerp_(0, 2, 0.5f) + " " + fraction(7, 2) + " " + fraction(1.5f));  // > 1 2.5 3 0.5
}

class Holder { int quotient; array<int64> rests = {0, 100}; Color color; }
int64 global_rest = 10;

void case_pointers_to_one_value_change_the_scripts_own() {
    int quotient = 0;
    int64 rest = 0;
    toy_divide(7, 2, quotient, rest);
    Holder holder;
    toy_divide(9, 2, holder.quotient, holder.rests[1]);
    toy_divide(9, 5, quotient, global_rest);
    holder.color.r = 8;
    toy_darken(holder.color);
    println(quotient + " " + rest + " " + holder.quotient + " " + holder.rests[1] + " " + global_rest + " " + holder.color.r);  // > 1 1 4 101 14 4
    uint8 narrow = 0;
    toy_divide(1000, 3, narrow, quotient);
    println(narrow + " " + quotient);  // > 77 2
    float_array3 triple(1, 2, 3);
    toy_scale(triple, 2);
    println(triple[2] + " " + triple.length());  // > 6 3
}

void case_a_count_beyond_the_buffer_is_refused() {
    array<int> numbers(4);
    toy_squares(numbers, 4);
    println(toy_sum(numbers, 4) + " " + toy_sum({5, 6}, 1) + " " + toy_count_spaces("a b c", 3));  // > 14 5 1
    refused(function() { array<int> few(4); toy_squares(few, 5); });  // > The argument 'out' of toy_squares is given a count beyond its length, 4
    refused(function() { array<int> few(4); toy_squares(few, -1); });  // > The argument 'out' of toy_squares is given a negative count
    refused(function() { toy_count_spaces("ab", 3); });  // > The argument 'text' of toy_count_spaces is given a count beyond its length, 2
    int first = 0;
    toy_running_total(array<int>(1000, 3), 1000, first);
    toy_running_total({1, 2, 3}, 3, numbers);
    println(first + " " + numbers[2]);  // > 3 6
}

void case_text_and_arrays_come_back() {
    string greeting;
    int count = 0;
    println(toy_greet(greeting, 10, "everyone") + " " + greeting + " " + toy_primes(count)[2] + " " + count);  // > 15 hello, ev 5 3
    println("[" + toy_nothing() + "]");  // > []
}

class Cycle { Cycle@ next; array<int> ballast(1000); }

void case_text_in_a_field_outlives_its_string_and_its_struct() {
    {
        Label label;
        label.text = "a text too long to lie in the string itself, number " + toy_add(1, 2);
        toy_label_remember(label);
    }
    for (int i = 0; i < 2000; i++) { Cycle garbage; @garbage.next = garbage; string other = "some other text of about the same length, number " + i; }
    println(toy_remembered());  // > a text too long to lie in the string itself, number 3
}

void case_a_struct_with_pointers_is_an_object() {
    Label first;
    first.text = "abc"; first.code = "xyz"; first.color.g = 9; first.at.x = 4; first.at.x += 1;
    { Label second; second.text = "de"; @first.next = second; }
    Label copy = first;
    copy.at.x = 1;
    println(toy_label_length(copy) + " " + first.next.text + " " + copy.code + " " + copy.color.g + " " + first.at.x);  // > 5 de xyz 9 5
    refused(function() { Label label; label.code = "four"; });  // > Label.code has no room for this text
}

Box@ kept_box;

void case_a_freed_handle_is_an_exception_in_every_copy() {
    Box@ box = toy_box_new(3);
    @kept_box = toy_box_same(box);
    toy_box_close(box);
    println((box is kept_box) + " " + toy_box_size(box) + " " + (toy_box_new(-1) is null));  // > true 0 true
    toy_box_free(box);
    Box@ newer;
    println(toy_box_open(8, newer) + " " + toy_box_size(newer));  // > true 8
    refused(function() { toy_box_size(kept_box); });  // > The argument 'box' of toy_box_size has been freed
    refused(function() { toy_box_free(kept_box); });  // > The argument 'box' of toy_box_free has been freed
    refused(function() { toy_box_size(null); });  // > The argument 'box' of toy_box_size is null
    toy_box_free(newer);
}

class Tally {
    string title; int total;
    Tally(const string &in given) { title = given; }
    ~Tally() { println(title + " ends at " + total); }
    int Hear(int value, const string &in why) { total += value; return total; }
}
weakref<Tally> one, two;

void case_each_closure_has_its_own_state_and_lives_while_it_is_registered() {
    { Tally tally("one"); @one = tally; toy_listen(toy_listener(tally.Hear)); }
    toy_notify(1);
    { Tally tally("two"); @two = tally; toy_listen(toy_listener(tally.Hear)); }
    println("" + toy_notify(10));  // > 21
    println("" + toy_notify_from_thread(5));  // > 0
    toy_remove_listener(toy_listener(one.get().Hear));  // > one ends at 11
    println("" + toy_notify(100));  // > 110
    toy_remove_listener(toy_listener(two.get().Hear));  // > two ends at 110
}

class Once { void Run() { println("runs"); } ~Once() { println("is released"); } }

void case_a_destroy_function_releases_the_closure() {
    { Once once; toy_once(toy_once_action(once.Run)); }  // > runs
    println("after");  // > is released
    // > after
}

array<int> visited = {1, 2, 3}, calls = {0};
Label@ lent;

void case_a_callback_cannot_pull_memory_from_under_the_library() {
    toy_each(visited, 3, function(label, value) { visited.resize(1000); calls.resize(1000); @lent = label; print(label.text + value); }, calls[0]);
    println(" " + visited.length() + " " + calls[0]);  // > item1item2item3 3 3
    refused(function() { println(lent.text); });  // > The Label has been freed
    refused(function() { toy_each(visited, 3, function(label, value) { calls.resize(0); }, calls[0]); });  // > Index out of bounds
}

void case_an_exception_in_a_callback_reaches_the_caller() {
    refused(function() { int count = 0; toy_each(visited, 3, function(label, value) { println("" + value); throw("stop"); }, count); });  // > 1
    // > stop
    println("" + visited.length());  // > 3
}
