"""Prices, deposits and Pix codes."""
