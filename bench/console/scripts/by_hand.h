#include <cherub/cherub.h>

CHB_FUNCTION() int particles_by_hand(int steps);
CHB_FUNCTION() int steering_by_hand(int steps);
CHB_FUNCTION() int collisions_by_hand(int count);
