"""Worksheets as PDF, and the dialog that asks for one."""
