"""Scratch repos, manifests and damage: what the case player and downstream tests both use."""
