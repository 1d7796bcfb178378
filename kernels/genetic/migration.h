// The host defines MIGRATION as one of these.

#define MIGRATION_NONE 0
#define MIGRATION_RING 1
#define MIGRATION_ALL 2
