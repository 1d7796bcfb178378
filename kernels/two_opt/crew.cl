// A few long climbs: a crew of teams to each climber, and two launches to each turn, since teams
// cannot wait for each other inside one. Each launch reads the state that the other has written.
//
// A sweep is bound by arithmetic, and every other turn by the time that a launch takes.

#include "portable.h"
#include "two_opt/turn.h"

// LOOKERS teams to each climber.
KERNEL find_move(Distances RESTRICT distances, GLOBAL const Waypoint *RESTRICT spots,
                 GLOBAL const City *RESTRICT start, GLOBAL Workspace *RESTRICT spaces,
                 GLOBAL const Climber *RESTRICT climbers, GLOBAL Climber *RESTRICT midway,
                 GLOBAL Find *RESTRICT finds, GLOBAL u32 *RESTRICT tickets, u64 seed,
                 u64 first_number, u64 last_number, u64 allowance, int round_number, int count) {
    JOIN_TEAM(team);
    TEAM_ARRAY(int, queue, QUEUE_WORDS);
    int index = team.id / LOOKERS;
    if (index >= count) return;
    Round round = {seed, first_number, last_number, allowance, round_number, tickets, 0, start};
    Crew crew = {team.id % LOOKERS, LOOKERS};
    Search search = {distances, spots, spaces + index, queue};

    Climber climber = climbers[index];
    join_round(team, round, &climber);
    climber.has_searched = 0;
    if (has_turn(round, &climber)) {
        Find find = look(team, crew, round, search, &climber);
        if (team.lane == 0) finds[team.id] = find;
    }
    if (crew.member == 0 && team.lane == 0) midway[index] = climber;
}

// MOVERS teams to each climber. They are fewer, since each reads what all the lookers found.
KERNEL make_move(Distances RESTRICT distances, GLOBAL const Waypoint *RESTRICT spots,
                 GLOBAL Workspace *RESTRICT spaces, GLOBAL const Climber *RESTRICT midway,
                 GLOBAL Climber *RESTRICT climbers, GLOBAL const Find *RESTRICT finds,
                 GLOBAL u64 *RESTRICT results, int count) {
    JOIN_TEAM(team);
    int index = team.id / MOVERS;
    if (index >= count) return;
    Round round = {0, 0, 0, 0, 0, 0, results, 0};
    Crew crew = {team.id % MOVERS, MOVERS};
    Search search = {distances, spots, spaces + index};

    Climber climber = midway[index];
    if (climber.has_searched) {
        Find all = {{0, 0, 0}, 0, 0};
        OVERLAP_LOADS for (int looker = team.lane; looker < LOOKERS; looker += TEAM_SIZE) {
            Find find = finds[index * LOOKERS + looker];
            all.move = better_move(all.move, find.move);
            all.listed += find.listed;
            all.suspects += find.suspects;
        }
        all.move = team_best(team, all.move);
        all.listed = team_count(team, all.listed);
        all.suspects = team_count(team, all.suspects);
        act(team, crew, round, search, &climber, all);
    }
    if (crew.member == 0 && team.lane == 0) climbers[index] = climber;
}
