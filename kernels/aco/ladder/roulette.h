// Rungs 1 to 6: one thread chooses the next city, with a roulette wheel.

#if !TEAM_PER_ANT

#define SECTORS (NEARBY ? NEARBY : CITIES)

INLINE int city_of_sector(const Ant *ant, int sector) {
    return NEARBY ? read_u16(ant->neighbours + ant->here * NEARBY + sector) : sector;
}

// It is 0 once the city is visited. A branch would save nothing, as the next thread's is not.
INLINE float open_weight(const Ant *ant, int city) {
    int edge = ant->here * STRIDE + city;
#if STORED_WEIGHTS
    float weight = read_float(ant->weights + edge);
#else
    vfloat trail = (vfloat)(ant->trails[edge]), distance = (vfloat)((float)ant->distances[edge]);
    float weight = first_of(edge_weight(ant->rule, trail, distance));
#endif
    return weight * (float)(1 - is_visited(ant->visited, city));
}

INLINE int heaviest_open_city(Ant *ant) {
    int heaviest = 0;
    float most = 0.0f;
    for (int city = 0; city < CITIES; city++) {
        float weight = open_weight(ant, city);
        if (weight > most) most = weight, heaviest = city;
    }
    ant->scans++;
    return heaviest;
}

INLINE int choose_city(Team team, Ant *ant, int place) {
    float total = 0.0f;
    for (int sector = 0; sector < SECTORS; sector++)
        total += open_weight(ant, city_of_sector(ant, sector));
    if (NEARBY && total == 0.0f) return heaviest_open_city(ant);

    float mark = total * next_share(ant->generator, place), passed = 0.0f;
    int chosen = 0, sector = 0;
    for (; sector < SECTORS && passed <= mark; sector++) {
        int city = city_of_sector(ant, sector);
        float weight = open_weight(ant, city);
        passed += weight;
        // Should rounding carry the mark past the wheel's end, the last open city has it.
        chosen = weight > 0.0f ? city : chosen;
    }
    ant->sectors += sector;
    return chosen;
}

#endif
