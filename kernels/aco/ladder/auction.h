// Rungs 7 and 8: a team chooses the next city, with a lane for each city of a tile.
//
// Each city bids its weight over an exponential random number, and the highest bid wins. That is a
// draw in proportion to the weights, with no sum and no second pass. A bid of the weight times a
// uniform number looks alike, but favours the heavy cities too much.

#if TEAM_PER_ANT

INLINE int choose_city(Team team, Ant *ant, int place) {
    vfloat best_bid = (vfloat)(0.0f);
    vint best_city = (vint)(0);
    for (int column = team_column(team); column < STRIDE; column += TEAM_WIDTH) {
        vint city = column + VECTOR_INDICES;
        vfloat weight = read_floats(ant->weights + ant->here * STRIDE + column);
        vfloat is_open = to_vfloat(1 - to_vint(vload(ant->visited + column)));
        vfloat wait = exponential_wait(ant->generator, to_vuint(place * STRIDE + city));
        vfloat bid = fast_divide(weight * is_open, wait);
        best_city = bid > best_bid ? city : best_city;
        best_bid = larger(bid, best_bid);
    }
    // Floats that are not negative sort as their bits do.
    int highest = team_max(team, vmax(bits_of(best_bid)));
    return team_max(team, vmax(bits_of(best_bid) == highest ? best_city : (vint)(0)));
}

#endif
