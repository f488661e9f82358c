"""Consensus and agreement: arrays in, arrays out, no Django."""
