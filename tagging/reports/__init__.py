"""Agreement, taggers' records, completeness and campaigns' progress."""
