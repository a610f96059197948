"""Scratch repos, manifests and damage: what the cases and users' tests both build with."""
