"""TE/ASE: rules for a pivot from anchor sets (Szpektor, Tanev, Dagan and Coppola 2004)."""
