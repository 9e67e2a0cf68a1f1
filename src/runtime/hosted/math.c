/* The maths that is not inline. */
#include <cherub/math.h>

#include <math.h>

float chb_cos(float x) { return cosf(x); }
float chb_sin(float x) { return sinf(x); }
float chb_tan(float x) { return tanf(x); }
float chb_acos(float x) { return acosf(x); }
float chb_asin(float x) { return asinf(x); }
float chb_atan(float x) { return atanf(x); }
float chb_cosh(float x) { return coshf(x); }
float chb_sinh(float x) { return sinhf(x); }
float chb_tanh(float x) { return tanhf(x); }
float chb_log(float x) { return logf(x); }
float chb_log10(float x) { return log10f(x); }
float chb_exp(float x) { return expf(x); }
float chb_atan2(float y, float x) { return atan2f(y, x); }
float chb_pow(float base, float exponent) { return powf(base, exponent); }

bool chb_close_to_double(double a, double b, double epsilon) {
    double gap = fabs(a - b);
    return a == b || ((a == 0 || b == 0) && gap < epsilon) || gap / (fabs(a) + fabs(b)) < epsilon;
}

bool chb_close_to_float(float a, float b, float epsilon) {
    float gap = fabsf(a - b);
    return a == b || ((a == 0 || b == 0) && gap < epsilon) || gap / (fabsf(a) + fabsf(b)) < epsilon;
}
