// An edge's weight: trail^alpha / distance^beta.

// All weights are 2^shift times that, which changes no odds. The host picks the shift that keeps
// them from 2^LEAST_POWER to 2^MOST_POWER, where no sum and no bid leaves the range of a float.
typedef struct {
    float alpha, beta, shift;
} Rule;

INLINE vfloat edge_weight(Rule rule, vfloat trail, vfloat distance) {
    // A distance that rounded to 0 was under a half.
    vfloat power = rule.shift + rule.alpha * fast_log2(trail)
                   - rule.beta * fast_log2(larger(distance, (vfloat)(0.5f)));
    return fast_exp2(smaller(larger(power, (vfloat)(LEAST_POWER)), (vfloat)(MOST_POWER)));
}
