// Copies one climber's tour, the one in hand or the one it has kept, to where the host reads it.

#include "portable.h"
#include "two_opt/climber.h"

KERNEL copy_tour(GLOBAL const Workspace *RESTRICT spaces, GLOBAL City *RESTRICT copy, int climber,
                 int kept, int teams) {
    JOIN_TEAM(team);
    if (team.id >= teams) return;
    GLOBAL const City *tour = kept ? spaces[climber].kept : spaces[climber].tour;
    for (int place = team.id * TEAM_SIZE + team.lane; place < CITIES; place += teams * TEAM_SIZE)
        copy[place] = tour[place];
}
