#include "by_hand.h"

int particles_by_hand(int steps) {
    chb_fixed2 position[64] = {0}, velocity[64];
    for (int i = 0; i < 64; i++) velocity[i] = (chb_fixed2){{i * CHB_FIXED_ONE / 8}, {i * CHB_FIXED_ONE / 4}};
    const chb_fixed dt = {68};
    for (int step = 0; step < steps; step++)
        for (int i = 0; i < 64; i++) {
            velocity[i].y = chb_fixed_subtract(velocity[i].y, (chb_fixed){68 * 30});
            position[i] = chb_fixed2_add(position[i], chb_fixed2_multiply(velocity[i], dt));
            if (position[i].y.raw < 0)
                velocity[i].y = chb_fixed_multiply(chb_fixed_abs(velocity[i].y), CHB_FIXED(0.75));
        }
    return position[63].x.raw + position[9].y.raw;
}

int steering_by_hand(int steps) {
    chb_fixed2 position = {0};
    for (int step = 0; step < steps; step++) {
        const chb_fixed angle = {step * CHB_FIXED_ONE / 32};
        const chb_fixed2 target =
            chb_fixed2_multiply((chb_fixed2){chb_fixed_cos(angle), chb_fixed_sin(angle)}, CHB_FIXED(20));
        const chb_fixed2 heading = chb_fixed2_normalized(chb_fixed2_subtract(target, position));
        position = chb_fixed2_add(position, chb_fixed2_multiply(heading, CHB_FIXED(0.25)));
    }
    return position.x.raw;
}

int collisions_by_hand(int count) {
    chb_fixed2 centres[256];
    for (int i = 0; i < count; i++)
        centres[i] = (chb_fixed2){{i * 37 % 41 * CHB_FIXED_ONE}, {i * 53 % 29 * CHB_FIXED_ONE}};
    int hits = 0;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++) {
            const chb_fixed2 apart = chb_fixed2_subtract(centres[i], centres[j]);
            hits += chb_fixed2_dot(apart, apart).raw < 16 * CHB_FIXED_ONE;
        }
    return hits;
}
