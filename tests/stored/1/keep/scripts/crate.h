#include <cherub/cherub.h>

typedef struct CHB_CLASS(Blueprintable) Crate {
    chb_behaviour base;
    CHB_PROPERTY(EditAnywhere, Default = 10) int weight;
    uint8_t marks[4];
} Crate;

CHB_FUNCTION() static inline int Crate_Mark(Crate *self) { return ++self->marks[2]; }
