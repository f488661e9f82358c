"""Who changed what. `actions.csv` words every write, so that no view or command has to."""
