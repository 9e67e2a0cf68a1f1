/* The primitives that a host's canvas gets. */
#include "world_fixture.h"

typedef struct tally {
    uint32_t count;
    chb_point first_corner;
    uint32_t entity_index;
} tally;

static void count_primitive(void *user, const chb_primitive *primitive) {
    tally *seen = user;
    *seen = (tally){seen->count + 1, primitive->corners[0], primitive->entity_index};
    assert_in_range(primitive->corner_count, 3, CHB_MAX_CORNERS);
    for (uint32_t i = 0; !primitive->image && i < primitive->corner_count; i++) {
        assert_in_range(primitive->corners[i].x, 0, CHB_DEFAULT_SCREEN_WIDTH * CHB_SUBPIXELS);
        assert_in_range(primitive->corners[i].y, 0, CHB_DEFAULT_SCREEN_HEIGHT * CHB_SUBPIXELS);
    }
}

static tally paint(game *self, chb_canvas canvas) {
    tally seen = {0};
    canvas.draw = count_primitive;
    canvas.font = &(chb_image){CHB_FONT_WIDTH, CHB_FONT_HEIGHT};
    canvas.user = &seen;
    chb_world_paint(self->world, &canvas);
    return seen;
}

static void polygons_of_any_size_stay_within_the_screen(void **state) {
    game *self = *state;
    chb_world_enable_drawing(self->world);
    const chb_color white = chb_color_from_hex(0xffffff);
    for (int power = -4; power < 40; power++) {
        const float size = chb_pow(2, (float)power);
        const chb_vec3 place = {chb_random_range(self->cx, -size, size), chb_random_range(self->cx, -size, size), 0};
        chb_draw_circle(self->cx, place, size, white, 0);
        chb_draw_ring(self->cx, place, size, size / 3, white, 0);
        chb_draw_line(self->cx, place, chb_vec3_negate(place), size, white, 0);
    }
    assert_true(paint(self, (chb_canvas){0}).count > 100);
}

static void calls_are_kept_only_for_a_host_that_draws(void **state) {
    game *self = *state;
    chb_string text = chb_string_from_text(self->cx, "abcdefghij abcdefghij");
    chb_screen_text(self->cx, &text, 0, 0, 8, chb_color_from_hex(0), CHB_ALIGN_Left);
    assert_int_equal(paint(self, (chb_canvas){0}).count, 1);
    chb_world_enable_drawing(self->world);
    chb_screen_text(self->cx, &text, 0, 0, 8, chb_color_from_hex(0), CHB_ALIGN_Left);
    chb_string_release(self->cx, &text);
    assert_int_equal(paint(self, (chb_canvas){0}).count, 21);
}

static void a_host_chooses_its_own_view_and_learns_the_entity(void **state) {
    game *self = *state;
    const chb_entity entity = create(self, "box");
    chb_release(self->cx, (chb_object *)chb_entity_attach_component(self->cx, &entity, &chb_shape_type));
    const tally seen = paint(self, (chb_canvas){.view = {CHB_FIXED(1), CHB_FIXED(0), CHB_FIXED(5.4)}});
    assert_int_equal(seen.entity_index, entity.index);
    assert_int_equal(seen.first_corner.x, (480 - 150) * CHB_SUBPIXELS);
    assert_int_equal(seen.first_corner.y, (270 - 50) * CHB_SUBPIXELS);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(polygons_of_any_size_stay_within_the_screen),
                                       TEST(calls_are_kept_only_for_a_host_that_draws),
                                       TEST(a_host_chooses_its_own_view_and_learns_the_entity)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
