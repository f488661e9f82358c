"""A made-up jewelry shop, for trying Stylespace and as the benchmarks' load."""
