"""Register the MCP server with coding agents, each in its own configuration file in the project."""
