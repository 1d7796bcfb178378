"""Studies: saved sweeps, with published figures and the rules that judge their findings."""
