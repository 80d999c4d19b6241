#include "measure/dsp/predictor.h"

#include "calib/support/units.h"

#include <stdlib.h>

enum { ORDER = PREDICTOR_ORDER };

void solve_normal_equations(double *matrix, double *vector, size_t size)
{
    const double min_new_share = 1e-10;
    /* Cholesky's factor replaces the matrix, with the reciprocals on its diagonal. */
    for (size_t row = 0; row < size; row++) {
        double *terms = matrix + row * size;
        for (size_t column = 0; column <= row; column++) {
            double rest = terms[column];
            for (size_t i = 0; i < column; i++)
                rest -= terms[i] * matrix[column * size + i];
            if (column < row)
                terms[column] = rest * matrix[column * size + column];
            else
                terms[row] = rest > min_new_share * terms[row] && rest > 0 ? 1 / sqrt(rest) : 0;
        }
        for (size_t i = 0; i < row; i++)
            vector[row] -= terms[i] * vector[i];
        vector[row] *= terms[row];
    }
    for (size_t row = size; row-- > 0;) {
        for (size_t i = row + 1; i < size; i++)
            vector[row] -= matrix[i * size + row] * vector[i];
        vector[row] *= matrix[row * size + row];
    }
}

predictor predictor_fit(thock_signal signal, double floor_share, float *scratch)
{
    for (size_t i = 0; i < signal.count; i++) {
        double place = ((double)i + 0.5) / (double)signal.count;
        scratch[i] = signal.samples[i] * (float)(4 * place * (1 - place));
    }
    double correlation[ORDER + 1] = {0};
    for (size_t lag = 0; lag <= ORDER; lag++)
        for (size_t i = lag; i < signal.count; i++)
            correlation[lag] += (double)scratch[i] * scratch[i - lag];
    correlation[0] *= 1 + floor_share;

    double matrix[ORDER * ORDER], weights[ORDER];
    for (int row = 0; row < ORDER; row++) {
        for (int column = 0; column < ORDER; column++)
            matrix[row * ORDER + column] = correlation[abs(row - column)];
        weights[row] = correlation[row + 1];
    }
    solve_normal_equations(matrix, weights, ORDER);

    predictor model = {.taps[ORDER] = 1};
    for (int age = 1; age <= ORDER; age++)
        model.taps[ORDER - age] = (float)-weights[age - 1];
    return model;
}

double predictor_error(const predictor *model, thock_signal signal, thock_span span)
{
    double sum = 0;
    for (int64_t frame = span.first; frame < span.end; frame++) {
        double error = 0;
        for (int tap = 0; tap <= ORDER; tap++)
            error += (double)model->taps[tap] * thock_signal_at(signal, frame - ORDER + tap);
        sum += error * error;
    }
    return sum / (double)max_size(thock_span_frames(span), 1);
}

void predictor_whiten(const predictor *model, thock_signal signal)
{
    for (size_t i = signal.count; i-- > 0;)
        signal.samples[i] =
            i < ORDER ? 0 : (float)thock_dot(model->taps, signal.samples + i - ORDER, ORDER + 1);
}
