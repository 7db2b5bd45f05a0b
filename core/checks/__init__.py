"""Findings: what in a transcript breaks its profile's conventions, and the fixes that are safe."""

from .findings import Finding, Flaw, Rule
from .segments import check, segment_findings
from .text import text_flaws

__all__ = ["Finding", "Flaw", "Rule", "check", "segment_findings", "text_flaws"]
