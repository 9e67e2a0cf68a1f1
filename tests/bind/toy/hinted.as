// What toy.h gives in a namespace, with the hints of test_toy.py.

void case_names() {
    toy::Tint tint = toy::RED;
    toy::toy_real half = toy::TOY_HALF;
    println(toy::add(1, 2) + " " + tint.red + " " + half + " " + (toy::toy_provoke(toy::TOY_CALM) == toy::TOY_ANGRY));  // > 3 230 0.5 true
    println(toy::vec3(1, 2, 3).z + " " + toy::lerp(0, 2, 0.5f) + " " + toy::Entity(1, 2).age);  // > 3 2.5 2
}

void case_directions_and_counts() {
    double quotient;
    int rest;
    toy::toy_divide(7, 2, quotient, rest);
    array<int> totals(3);
    toy::toy_running_total({1, 2, 3}, 3, totals);
    println(quotient + " " + totals[2] + " " + toy::toy_first(4));  // > 3 6 4
    refused(function() { array<int> few(2); toy::toy_running_total({1, 2, 3}, 3, few); });  // > The argument 'result' of toy_running_total is given a count beyond its length, 2
}

void case_null_where_it_is_allowed() {
    string greeting;
    toy::toy_greet(greeting, 100, null);
    println(greeting + " " + toy::toy_box_size_or_zero(null));  // > hello, nobody 0
}

toy::Box@ box;
toy::Lid@ lid;

void case_ownership() {
    { toy::Box@ owned = toy::toy_box_new(10); println(toy::toy_box_describe(owned) + " " + toy::toy_boxes_alive()); }  // > a big box 1
    println("" + toy::toy_boxes_alive());  // > 0
    @box = toy::toy_box_new(1);
    @lid = toy::toy_box_lid(box);
    println("" + lid.width);  // > 2
    toy::toy_box_scrap(box);
    refused(function() { toy::toy_box_size(box); });  // > The argument 'box' of toy_box_size has been freed
    refused(function() { println("" + lid.width); });  // > The toy::Lid has been freed
    @box = null;
    @lid = null;
    println("" + toy::toy_boxes_alive());  // > 0
}
