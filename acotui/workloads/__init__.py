"""How it is solved: one folder for each workload, behind one interface."""
