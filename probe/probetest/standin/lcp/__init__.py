"""A stand-in for the lcp server, for tests and the demo. It is not lcp.

It behaves like releases 1.0.1, 1.0.2 and 2.x where a launcher can tell, their
faults included. standin.json, beside this file, picks the release.
"""
