/* The 99.9th percentile of one exported step, in microseconds, while the car weaves and brakes. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "car.h"

enum { STEPS = 100000 };
static double times[STEPS];

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e6 + t.tv_nsec / 1e3;
}

static int rising(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void)
{
    car_parameters parameters = car_default_parameters();
    car_inputs inputs = car_default_inputs();
    car_outputs outputs;
    car_state state;
    for (int i = 0; i < STEPS; i++) {
        if (i % 5000 == 0) car_init(&state, &parameters, &inputs, &outputs);
        inputs.road_wheel = 0.05 * sin(3 * state.time);
        inputs.total_brake_torque = state.time > 2.5 && state.time < 4.9 ? 9000 : 0;
        const double start = now();
        if (car_step(&state, &inputs, &outputs)) return 1;
        times[i] = now() - start;
    }
    /* The same 5 s are driven twenty times. Each step's quickest time is free of the system's interruptions. */
    double slowest = 0;
    for (int step = 0; step < 5000; step++) {
        double quickest = times[step];
        for (int i = step; i < STEPS; i += 5000) quickest = fmin(quickest, times[i]);
        slowest = fmax(slowest, quickest);
    }
    qsort(times, STEPS, sizeof *times, rising);
    printf("%f %f %f\n", times[STEPS / 2], times[STEPS - STEPS / 1000], slowest);
    return 0;
}
