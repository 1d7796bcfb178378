// Trails are kept for each city's candidates only, so memory grows in step with the cities.
// The host defines SLOTS: the length of a list of candidates, in whole teams.

#define FOR_SLOTS(team, city, slot)                                                  \
    for (u32 slot = (city) * SLOTS + team_column(team); slot < ((city) + 1u) * SLOTS; \
         slot += TEAM_WIDTH)
