"""The types that every layer shares: nodes, edges, results, errors and settings. Imports nothing else of ours."""
