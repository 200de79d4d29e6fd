"""The regression gate: did a benchmark change between a base and a new version?"""
