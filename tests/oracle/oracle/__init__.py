"""Asks a real Slurm, in a sandbox, what it makes of a configuration."""
