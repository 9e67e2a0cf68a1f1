/* The player with one of SDL's virtual gamepads. */
#include "../world/world_fixture.h"
#include "player/player.h"

#include <SDL.h>

static chb_player *open_player(const chb_key_binding *bindings, uint32_t count, SDL_Joystick **pad) {
    char problem[CHB_PLAYER_PROBLEM_SIZE];
    chb_player *player = chb_player_open(
        &(chb_player_desc){.width = 8, .height = 8, .has_window = true, .bindings = bindings, .binding_count = count},
        problem);
    assert_non_null(player);
    const int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                                SDL_CONTROLLER_BUTTON_MAX, 0);
    assert_non_null(*pad = SDL_JoystickOpen(index));
    return player;
}

static float read_control(game *self, chb_player *player, const char *name) {
    assert_true(chb_player_poll(player, self->world));
    const chb_string text = chb_string_constant(name, strlen(name));
    return chb_input_axis(self->cx, &text);
}

static void a_gamepad_feeds_the_default_controls_until_it_is_unplugged(void **state) {
    SDL_Joystick *pad;
    chb_player *player = open_player(NULL, 0, &pad);
    assert_true(read_control(*state, player, "fire") == 0);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_LEFTX, 5000);
    assert_true(read_control(*state, player, "fire") == 1);
    assert_true(read_control(*state, player, "vertical") == 1);
    assert_true(read_control(*state, player, "up") == 1);
    assert_true(read_control(*state, player, "down") == 0);
    assert_true(read_control(*state, player, "horizontal") == 0);

    SDL_JoystickDetachVirtual(SDL_NumJoysticks() - 1);
    assert_true(read_control(*state, player, "fire") == 0);
    assert_true(read_control(*state, player, "vertical") == 0);
    chb_player_close(player);
}

static void a_binding_replaces_the_default_of_its_name(void **state) {
    SDL_Joystick *pad;
    chb_player *player = open_player((const chb_key_binding[]){{"fire", "pad:x"}, {"zoom", "-pad:rightx"}}, 2, &pad);
    assert_true(read_control(*state, player, "zoom") == 0);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_A, SDL_PRESSED);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX, 20479);
    assert_true(read_control(*state, player, "fire") == 0);
    assert_true(read_control(*state, player, "jump") == 1);
    assert_true(read_control(*state, player, "zoom") == -0.5f);
    chb_player_close(player);
}

static void closing_the_window_ends_the_game(void **state) {
    SDL_Joystick *pad;
    chb_player *player = open_player(NULL, 0, &pad);
    SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
    assert_false(chb_player_poll(player, ((game *)*state)->world));
    chb_player_close(player);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_gamepad_feeds_the_default_controls_until_it_is_unplugged),
                                       TEST(a_binding_replaces_the_default_of_its_name),
                                       TEST(closing_the_window_ends_the_game)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
