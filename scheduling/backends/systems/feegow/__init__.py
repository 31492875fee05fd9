"""Feegow Clinic, through its public API.

docs/contributor/agenda-vendors.md lists the facts and their sources.
"""

from scheduling.backends.systems.feegow.vendor import Feegow

__all__ = ["Feegow"]
