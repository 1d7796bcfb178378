// Many climbs at once: a team to each climber, which takes the next climb as soon as it finishes
// one. All teams spend the same effort in a launch, and so end together, wherever their climbs are.
//
// A scan is bound by arithmetic. The pruned search does far less of it, in short dependent turns.

#include "portable.h"
#include "two_opt/turn.h"

KERNEL climb(Distances RESTRICT distances, GLOBAL const Waypoint *RESTRICT spots,
             GLOBAL const City *RESTRICT start, GLOBAL Workspace *RESTRICT spaces,
             GLOBAL Climber *RESTRICT climbers, GLOBAL u32 *RESTRICT tickets,
             GLOBAL u64 *RESTRICT results, u64 seed, u64 first_number, u64 last_number,
             u64 allowance, int round_number, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(int, queue, QUEUE_WORDS);
    if (team.id >= count) return;
    Round round = {seed, first_number, last_number, allowance, round_number,
                   tickets, results, start};
    Crew alone = {0, 1};
    Search search = {distances, spots, spaces + team.id, queue};

    Climber climber = climbers[team.id];
    join_round(team, round, &climber);
    while (has_turn(round, &climber)) {
        Find find = look(team, alone, round, search, &climber);
        team_sync();
        if (climber.has_searched) act(team, alone, round, search, &climber, find);
        team_sync();
    }
    team_sync();
    if (team.lane == 0) climbers[team.id] = climber;
}
