"""For the benchmarks that run the product's real processes, between stand-ins for a gateway and a model."""
